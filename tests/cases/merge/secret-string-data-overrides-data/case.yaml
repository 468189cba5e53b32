title: A key is in both data and stringData
