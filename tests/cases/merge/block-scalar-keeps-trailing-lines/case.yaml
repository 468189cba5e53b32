title: A closing block scalar keeps its trailing line breaks
