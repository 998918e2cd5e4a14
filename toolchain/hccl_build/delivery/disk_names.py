"""Names on disk must equal those in manifests and lists, which are UTF-8 whatever the locale."""

import os


def to_disk(name: str) -> str:
    return os.fsdecode(name.encode(errors="surrogateescape"))


def from_disk(name: str) -> str:
    return os.fsencode(name).decode(errors="surrogateescape")
