"""Renders the C++ headers of the tiling structs and the enums."""

from collections.abc import Iterator

from hccl_build.catalog.enums import load_enums
from hccl_build.project import Project
from hccl_build.templates import Templates
from hccl_build.tiling.load import BUILTIN_MODULE, load_tiling


def render_headers(project: Project) -> Iterator[tuple[str, str]]:
    """Each header's name, as a source includes it, and its text."""
    enums = load_enums(project)
    modules = load_tiling(project, enums)
    templates = Templates(project)

    def render(template: str, **context: object) -> str:
        return templates.render(f"mc2/{template}.h.j2", c_string=_c_string, **context)

    yield "checker/checker_def.h", render("checker_def", enums=enums)
    yield "checker/transformer.h", render("transformer", enums=enums)
    yield "hccl/dtype_common.h", render("dtype_common", enum=enums["device_type"])
    for module in modules:
        name = module.name
        yield f"kernel_tiling/{name}_structs.h", render("plain_structs", module=module)
        yield f"tiling/{name}/{name}_tilingdata.h", render("host_classes", module=module)
        if name == BUILTIN_MODULE:
            fields = {s.name: {field.name: field for field in s.fields} for s in module.structs}
            yield "tiling/hccl/hccl_tiling.h", render("hccl_tiling", fields=fields)


def _c_string(text: str) -> str:
    """A C++ literal. A question mark could begin a trigraph."""
    plain = set(range(0x20, 0x7F)) - set(b'"\\?')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in text.encode()) + '"'
