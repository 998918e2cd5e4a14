"""The implementation of the `hccl-build` command. No name in this package is public."""

__version__ = "0.3.0"
