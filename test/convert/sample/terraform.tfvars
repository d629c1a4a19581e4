zones = ["b", "a", "b"]
