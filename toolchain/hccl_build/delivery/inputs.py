"""What a package was made from."""

from enum import StrEnum


class Inputs(StrEnum):
    """What it takes to make a package again."""

    BUILTIN = "builtin"  # No arguments.
    PROJECT = "project"  # Only --project.
    CUSTOM = "custom"
