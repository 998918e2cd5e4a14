"""The package formats. Each only writes a list of members."""
