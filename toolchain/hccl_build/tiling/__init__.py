"""Tiling structs: declared in TOML, laid out once, and turned into C++ headers and bytes."""
