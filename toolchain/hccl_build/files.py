"""Writing generated files."""

from pathlib import Path


def write_if_changed(path: Path, text: str) -> None:
    """Leaves an equal file and its date alone, so that nothing built from it goes stale."""
    content = text.encode(errors="surrogateescape")
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
