title: An object is listed twice with different keys in both versions
