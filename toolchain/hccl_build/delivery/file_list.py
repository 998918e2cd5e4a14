"""CANN's `filelist.csv` and `RECORD`, byte for byte as its packager writes them."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from operator import attrgetter

from hccl_build.delivery.payload import Node, Payload, Provision
from hccl_build.delivery.writers.members import sha256_of
from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.plan import Kind, Plan, PlannedEntry, PlannedFile, parents
from hccl_build.manifest.rules import finding
from hccl_build.manifest.values import INSTALLING_USER, BadValueError, check_listable, split_list

NONE = "NA"
# The install types that make is_in_docker true, by the package's name.
USUAL_DOCKER_TYPES = ("all", "run")
DOCKER_TYPES = {
    "driver": ("all", "docker"),
    "firmware": ("all", "docker"),
    "aicpu_kernels_device": (),
    "aicpu_kernels_host": (),
}


@dataclass(frozen=True, slots=True)
class FileListRow:
    """The columns, in order."""

    module: str = NONE
    operation: str = "copy"
    relative_path_in_pkg: str = NONE
    relative_install_path: str = NONE
    is_in_docker: str = "FALSE"
    permission: str = NONE
    owner_group: str = NONE
    install_type: str = NONE
    softlink: str = NONE
    feature: str = "all"
    is_common_path: str = "N"
    configurable: str = "FALSE"
    hash: str = NONE
    block: str = NONE
    pkg_inner_softlink: str = NONE
    chip: str = "all"

    @property
    def links(self) -> list[str]:
        return [] if self.softlink == NONE else split_list(self.softlink)


COLUMNS = tuple(column.name for column in fields(FileListRow))


def listed_provisions(payload: Payload) -> list[Provision]:
    """A mandatory file is listed even if it is missing."""
    return [
        each
        for each in payload.provisions
        if each.nodes or each.place is None or not (each.file.optional or each.file.wildcard)
    ]


def unlistable(provisions: Iterable[Provision]) -> Iterator[Diagnostic]:
    for provision in provisions:
        file, nodes = provision.file, provision.nodes
        if not nodes and (file.wildcard or file.configurable):
            needed = "matches" if file.wildcard else "SHA-256"
            message = f'the file list needs the {needed} of "{file.name}"'
            yield finding(
                "needs-staged", file.origin, message, "give a --staged folder that has it"
            )
        for node in nodes[:1] if file.entity else nodes:
            try:
                check_listable(node.path)
            except BadValueError as error:
                yield error.at(file.origin)


def list_for_cann(plan: Plan, provisions: Sequence[Provision]) -> list[FileListRow]:
    """`provisions` are the files to list, whether they were found or not."""
    settings = plan.settings
    moved = [each for each in provisions if _moves(each, plan)]
    copied = [each for each in provisions if not _moves(each, plan)]
    rows = [
        *_directory_rows(plan, provisions),
        *(_file_row(plan, each, "move") for each in moved),
        *(_file_row(plan, each, "copy") for each in copied),
        *(_placed_row(plan, file, file.written["dst_path"]) for file in plan.generated),
    ]
    rows = [
        *_with_common_paths(rows, f"{plan.target.arch}-linux"),
        *_content_rows(plan, provisions),
    ]
    if settings.parallel or settings.use_move:
        trees = {_as_written(file, file.path) for file, _ in _trees(provisions)}
        copies = [row for row in rows if row.operation == "copy"]
        rows = [row for row in rows if row.operation != "copy"]
        rows += _folded(copies, trees)

    record = f"{settings.info_folder}/RECORD"
    last = FileListRow(
        relative_path_in_pkg=record,
        relative_install_path=record,
        permission="550",
        owner_group=_escaped(INSTALLING_USER),
        install_type="all",
        block=settings.share_info_name,
    )
    return [*rows, last]


def format_file_list(rows: Sequence[FileListRow]) -> bytes:
    header = ",".join(COLUMNS).replace("owner_group", "owner:group")
    return _lines([header, *map(",".join, map(attrgetter(*COLUMNS), rows))])


def format_record(rows: Sequence[FileListRow]) -> bytes:
    paths = []
    for row in rows[:-1]:  # The last is RECORD itself.
        if row.operation != "mkdir":
            paths.append(row.relative_install_path)
        paths += row.links
    return _lines(dict.fromkeys(paths))


def _row(plan: Plan, entry: PlannedEntry, operation: str, path: str) -> FileListRow:
    written = entry.written
    install_type = written.get("install_type", NONE)
    docker_types = DOCKER_TYPES.get(plan.settings.func_name, USUAL_DOCKER_TYPES)
    return FileListRow(
        module=written.get("module") or NONE,
        operation=operation,
        relative_install_path=path,
        is_in_docker="TRUE" if any(word in install_type for word in docker_types) else "FALSE",
        permission=written.get("install_mod", NONE),
        owner_group=_escaped(written.get("install_own", NONE)),
        install_type=install_type,
        softlink=written.get("install_softlink") or NONE,
        feature=written.get("feature") or "all",
        configurable=written.get("configurable", "FALSE").upper(),
        block=written.get("name", NONE),
        chip=written.get("chip") or "all",
    )


def _placed_row(
    plan: Plan, entry: PlannedEntry, staged_folder: str, operation: str = "copy"
) -> FileListRow:
    if entry.written.get("entity") == "true":
        operation = "copy_entity"
    row = _row(plan, entry, operation, _as_written(entry, entry.path))
    return replace(row, relative_path_in_pkg=posixpath.join(staged_folder, entry.name))


def _file_row(plan: Plan, provision: Provision, operation: str) -> FileListRow:
    file, nodes = provision.file, provision.nodes
    row = _placed_row(plan, file, file.staged_folder, operation)
    if file.configurable and nodes and nodes[0].source.is_file():
        return replace(row, hash=sha256_of(nodes[0].source))
    return row


def _directory_rows(plan: Plan, provisions: Sequence[Provision]) -> Iterable[FileListRow]:
    """Each document's declared directories, then those of its trees; repeats merge within it."""
    rows = [
        (each.document, _row(plan, each, "mkdir", each.written["value"]))
        for each in plan.directories
    ]
    for file, nodes in _trees(provisions):
        for node in (node for node in nodes if node.kind is Kind.DIRECTORY):
            row = _row(plan, file, "mkdir", _as_written(file, node.path))
            mode = file.written.get("subdir_mod", row.permission)
            row = replace(row, module=file.written["value"], permission=mode, softlink=NONE)
            rows.append((file.document, row))
    first: dict[tuple[int, str], FileListRow] = {}
    for document, row in sorted(rows, key=lambda pair: pair[0]):
        first.setdefault((document, row.relative_install_path), row)
    return first.values()


def _content_rows(plan: Plan, provisions: Sequence[Provision]) -> Iterator[FileListRow]:
    for file, nodes in _trees(provisions):
        for node in (node for node in nodes if node.kind is not Kind.DIRECTORY):
            row = _row(plan, file, "del", _as_written(file, node.path))
            # CANN repeats a tree's links for each file in it.
            yield replace(row, softlink=NONE) if node.source.is_dir() else row


def _with_common_paths(rows: Sequence[FileListRow], common: str) -> Iterator[FileListRow]:
    outside_folders = {
        folder
        for row in rows
        if row.relative_install_path.startswith(common)
        for link in row.links
        for folder in parents(link)
    }
    for row in rows:
        if row.relative_install_path.startswith(common):
            yield replace(row, is_common_path="Y")
        elif row.relative_install_path in outside_folders:
            yield replace(row, is_common_path="YY")
        else:
            yield row


def _folded(copies: Iterable[FileListRow], trees: set[str]) -> Iterator[FileListRow]:
    """Sorted. What the row before already copies is only listed for removal."""
    kept, kept_path = None, None
    for row in sorted(copies, key=lambda row: row.relative_install_path):
        path = posixpath.normpath(row.relative_install_path)
        if row == kept:
            if row.relative_install_path not in trees:
                yield row
        elif kept_path in (path, *parents(path)):
            yield replace(row, operation="del")
        else:
            kept, kept_path = row, path
            yield row


def _trees(provisions: Iterable[Provision]) -> list[tuple[PlannedFile, Sequence[Node]]]:
    return [(each.file, each.nodes) for each in provisions if _is_expanded(each)]


def _is_expanded(provision: Provision) -> bool:
    file, nodes = provision.file, provision.nodes
    return bool(nodes) and nodes[0].kind is Kind.DIRECTORY and not file.entity


def _moves(provision: Provision, plan: Plan) -> bool:
    in_block = provision.file.document > 0
    return plan.settings.use_move and in_block and not _is_expanded(provision)


def _as_written(entry: PlannedEntry, path: str) -> str:
    """`path`, at or below the entry's, with install_path spelled as the manifest spells it."""
    below = entry.name + path.removeprefix(entry.path)
    return posixpath.join(entry.written.get("install_path", ""), below)


def _escaped(owner: str) -> str:
    return owner.replace("$", r"\\$")


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
