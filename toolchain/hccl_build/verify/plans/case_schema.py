"""A case as a user writes it, in the terms of the vendor's algorithm checker."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from hccl_build.toml_tables import Table

FORMAT = 1

Count: TypeAlias = Annotated[int, Meta(ge=0)]
Positive: TypeAlias = Annotated[int, Meta(ge=1, le=1 << 20)]

IS_GRAPH_MODE = {"OPBASE": False, "OFFLOAD": True}


class RegularTopology(Table, frozen=True):
    devices: Positive  # In a server.
    servers: Positive = 1  # In a super-pod.
    pods: Positive = 1


class CaseTable(Table, frozen=True):
    operator: str
    dtype: str
    device_type: str
    topology: RegularTopology | list[list[list[Count]]]
    count: Count | None = None
    counts: list[Count | list[Count]] | None = None
    reduction: str = "SUM"
    mode: str = "OPBASE"
    root: Count = 0
    src_rank: Count = 0
    dst_rank: Count = 1
    core_limit: Positive | None = None
    deterministic: bool = False
    in_place: bool = False
    buffer_size: Annotated[int, Meta(ge=1, le=1 << 16)] = 200
    repeat: Annotated[int, Meta(ge=1, le=10_000)] = 1


class CaseFile(Table, frozen=True):
    case: list[dict[str, object]]
