"""Renders the hosts' vocabulary as C++, for the model of the hosts and for the kernels."""

from collections.abc import Iterator

from hccl_build.catalog.hardware import read_hardware
from hccl_build.catalog.tables import Tables
from hccl_build.catalog.vocabulary import vocabulary
from hccl_build.project import Project
from hccl_build.toml_tables import Faults

HOST_HEADER = "launch/vocabulary.h"
DEVICE_HEADER = "host/operators.h"


def render_vocabulary() -> Iterator[tuple[str, str]]:
    """Each header's name and text. No project changes them, so all share one build of the model."""
    from hccl_build.templates import Templates

    known, faults = vocabulary(), Faults()
    layouts = [layout for layout in known.layouts.values() if layout.is_collective]
    launched = {name for layout in layouts for name in layout.operators}
    context = {
        "layouts": layouts,
        "operators": [known.operators[name] for name in sorted(launched)],
        "generations": known.generations.values(),
        "dtypes": read_hardware(Tables(Project(), faults), faults).all_dtypes,
    }
    templates = Templates(Project())
    yield HOST_HEADER, templates.render("host/vocabulary.h.j2", None, **context)
    yield DEVICE_HEADER, templates.render("host/operators.h.j2", None, **context)
