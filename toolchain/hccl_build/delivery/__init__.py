"""From a plan and its files to packages. Each format only writes the same list of members."""
