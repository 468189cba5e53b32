title: A misspelled field is added with no value
