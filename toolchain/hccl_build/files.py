"""Finding and writing files."""

import os
from pathlib import Path


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, which raises RuntimeError for links that form a loop."""
    return Path(os.path.realpath(path))


def write_if_changed(path: Path, text: str) -> None:
    """Leaves an equal file and its date alone, so that editors and other tools see no change."""
    content = text.encode(errors="surrogateescape")
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def replace_file(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Readers see the old file or the new one, never a part. The umask applies to `mode`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.urandom(8).hex()}.part")
    try:
        partial.touch(mode, exist_ok=False)
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
