"""Renders the C++ headers of the tiling structs and the enums."""

from collections.abc import Iterable, Iterator

from hccl_build.catalog.enums import load_enums
from hccl_build.catalog.model import Kernel
from hccl_build.project import Project
from hccl_build.templates import Templates
from hccl_build.tiling.load import load_tiling

# Like the vendor's graph compiler, the library knows these, and none that a project adds.
_SUPERKERNEL_OBJECTS = tuple(f"hccl_{op}_superkernel_" for op in ("ar", "rs", "ag", "a2a"))


def render_headers(project: Project) -> Iterator[tuple[str, str]]:
    """Each header's name, as a source includes it, and its text."""
    renderer = _Renderer(project)
    yield "checker/checker_def.h", renderer.render("checker_def")
    yield "checker/transformer.h", renderer.render("transformer")
    yield "hccl/dtype_common.h", renderer.render("dtype_common", enum=renderer.enums["device_type"])
    yield "tiling/hccl/hccl_tiling.h", renderer.render("hccl_tiling")
    for module in renderer.modules:
        name = module.name
        yield f"kernel_tiling/{name}_structs.h", renderer.render("plain_structs", module=module)
        yield f"tiling/{name}/{name}_tilingdata.h", renderer.render("host_classes", module=module)


def render_fused_tables(project: Project, kernels: Iterable[Kernel]) -> str:
    """What the reference library needs to read HCCL's blocks, and to match superkernels to them."""
    renderer = _Renderer(project)
    members = renderer.enums["operator"].members.values()
    op_types = {name: m.hccl for m in members for name in m.catalog if m.hccl is not None}
    superkernels = [
        (op_types[entry.operator], kernel, entry)
        for kernel in kernels
        if kernel.name.startswith(_SUPERKERNEL_OBJECTS)
        for entry in kernel.entries
        if entry.operator in op_types
    ]
    return renderer.render("fused_tables", module=renderer.modules[0], superkernels=superkernels)


class _Renderer:
    """Every template is given the enums, and the fields of HCCL's own structs by name."""

    def __init__(self, project: Project) -> None:
        self.enums = load_enums(project)
        self.modules = load_tiling(project, self.enums)
        self._fields = {s.name: {f.name: f for f in s.fields} for s in self.modules[0].structs}
        self._templates = Templates(project)

    def render(self, template: str, **context: object) -> str:
        shared = {"enums": self.enums, "fields": self._fields, "c_string": _c_string}
        return self._templates.render(f"mc2/{template}.h.j2", **shared, **context)


def _c_string(text: str) -> str:
    """A C++ literal. A question mark could begin a trigraph."""
    plain = set(range(0x20, 0x7F)) - set(b'"\\?')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in text.encode()) + '"'
