"""Which kernels exist: the TOML files in `kernels/`, expanded into objects and entry points."""
