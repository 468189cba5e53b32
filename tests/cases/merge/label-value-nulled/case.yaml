title: A label value becomes null
