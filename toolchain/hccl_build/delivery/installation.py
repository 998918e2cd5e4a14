"""An installed CANN as the source of a package that is to replace its product there."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hccl_build.delivery.file_list import COLUMNS, NONE, FileListRow
from hccl_build.diagnostics import Location, UserError
from hccl_build.manifest import values
from hccl_build.manifest.plan import CopyType, Plan, PlannedEntry, PlannedFile, parents


def with_installed_entries(plan: Plan, root: Path) -> Plan:
    """Makes the plan follow the installed product, which may be of another revision.

    What that has and the manifest lacks is added, or an upgrade would remove it. What only the
    manifest has becomes optional.
    """
    file_list = root / plan.settings.info_folder / "script/filelist.csv"
    if not file_list.is_file():
        return plan
    taken = {path for entry in plan.entries for path in (entry.path, *entry.links)}
    taken.add(f"{plan.settings.info_folder}/RECORD")
    trees = {file.path for file in plan.files}
    directories = list(plan.directories)
    files = [replace(file, optional=True) for file in plan.files]
    for row, origin in _read_rows(file_list):
        path = posixpath.normpath(row.relative_install_path)
        links = [link for link in map(posixpath.normpath, row.links) if link not in taken]
        if row.operation == "del" or not trees.isdisjoint(parents(path)):
            continue
        if row.operation == "mkdir" and (links or path not in taken):
            directories.append(PlannedEntry(**_fields(row, origin, path, links)))
        elif path not in taken:
            files.append(_planned_file(row, _fields(row, origin, path, links)))
            trees.add(path)
        taken.update([path, *links])
    return replace(plan, directories=tuple(directories), files=tuple(files))


def _read_rows(file_list: Path) -> Iterator[tuple[FileListRow, Location]]:
    lines = file_list.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    for number, line in enumerate(lines[1:], 2):
        if line.strip():
            yield FileListRow(*line.split(",")[: len(COLUMNS)]), Location(file_list, number)


def _fields(row: FileListRow, origin: Location, path: str, links: list[str]) -> dict[str, Any]:
    folder = posixpath.dirname(path)
    permission = "550" if row.permission == NONE else row.permission
    try:
        for each in (path, *links):
            values.check_path(each, wildcards=True)
        values.check_block_name(row.block)
        mode = values.parse_mode(permission)
        install_types = values.parse_install_types(row.install_type)
    except values.BadValueError as error:
        raise UserError(error.at(origin)) from None
    written = {
        "name": row.block,
        "module": row.module,
        "value": path if row.operation == "mkdir" else posixpath.basename(path),
        "install_path": folder,
        "dst_path": folder,
        "install_mod": permission,
        "install_own": values.INSTALLING_USER,
        "install_type": row.install_type,
        "install_softlink": ";".join(links),
        "entity": str(row.operation == "copy_entity").lower(),
        "configurable": row.configurable,
    }
    return {
        "path": path,
        "mode": mode,
        "install_types": install_types,
        "links": tuple(links),
        "block": row.block,
        "document": 0,
        "origin": origin,
        "written": written,
    }


def _planned_file(row: FileListRow, fields: dict[str, Any]) -> PlannedFile:
    folder, name = posixpath.split(fields["path"])
    return PlannedFile(
        **fields,
        source_name=name,
        copy_type=CopyType.DELIVERY,
        staged_folder=folder,
        optional=True,
        entity=row.operation == "copy_entity",
        configurable=row.configurable == "TRUE",
        wildcard=False,
        subdir_mode=None,
    )
