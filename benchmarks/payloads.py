"""Products to package and install, which compress as real libraries do."""

from importlib.resources import files
from pathlib import Path

PAYLOAD_BYTES = 100 * 10**6
FILE_COUNTS = (212, 2_120)  # As many as CommLib has, and ten times that.
FILES_PER_FOLDER = 20


def stage_product(folder: Path, count: int) -> tuple[Path, Path]:
    """`count` files of one size, cut from NumPy's machine code. Returns manifest and folder."""
    libraries = sorted(Path(str(files("numpy"))).glob("random/*.so"))
    code, size = b"".join(path.read_bytes() for path in libraries), PAYLOAD_BYTES // count
    staged, entries = folder / "staged", []
    for index in range(count):
        place, name = f"lib64/{index // FILES_PER_FOLDER}", f"{index}.bin"
        start = index * size % (len(code) - size)
        (staged / place).mkdir(parents=True, exist_ok=True)
        (staged / place / name).write_bytes(code[start : start + size])
        entries.append(f'<file value="{name}" dst_path="{place}" install_path="{place}"/>')
    manifest = folder / "Sample.xml"
    manifest.write_text(
        '<block name="Sample" install_mod="440" install_type="all">'
        f"<file_info>{''.join(entries)}</file_info></block>"
    )
    return manifest, staged
