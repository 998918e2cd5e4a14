"""Puts the small kernels of tests/verify/kernels into a workshop, as a user's own family."""

import json

from support import CHECKOUT

SOURCES = CHECKOUT / "tests/verify/kernels"


def add_toys(workshop, family, functions, operator="all_gather"):
    for header in SOURCES.glob("*.h"):
        workshop.write(f"kernels/test/{header.name}", header.read_text())
    workshop.write("templates/toy.cpp.j2", (SOURCES / "toy.cpp.j2").read_text())
    workshop.write(
        f"kernels/{family}.toml",
        f"""
        [family.{family}]
        name = "toy_{family}"
        template = "toy.cpp.j2"
        socs = ["950"]

        [[family.{family}.entries]]
        symbol = "{{function}}_{{variant}}"
        axes.function = {json.dumps(list(functions))}
        axes.variant = ["faulty", "twin"]
        dtypes = "int32"
        layout = "mesh"
        operator = "{operator}"
        """,
    )


def case_file(workshop, ranks, **keys):
    keys = {"operator": "ALLGATHER", "dtype": "int32", "device_type": "950", **keys}
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    return workshop.write(
        "cases.toml", "\n".join(["[[case]]", f"topology.devices = {ranks}", *lines])
    )
