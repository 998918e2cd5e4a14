"""A case as a user writes it, in the terms of the vendor's algorithm checker."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from hccl_build.catalog.vocabulary import Operator
from hccl_build.toml_tables import Table

FORMAT = 1

Count: TypeAlias = Annotated[int, Meta(ge=0)]
Positive: TypeAlias = Annotated[int, Meta(ge=1, le=1 << 20)]

OPERATORS: dict[str, tuple[Operator, ...]] = {
    "ALLREDUCE": (Operator.ALL_REDUCE, Operator.ALL_REDUCE_ONE_SHOT, Operator.ALL_REDUCE_TWO_SHOT),
    "REDUCE": (Operator.REDUCE,),
    "REDUCE_SCATTER": (Operator.REDUCE_SCATTER,),
    "REDUCE_SCATTER_V": (Operator.REDUCE_SCATTER_V,),
    "ALLGATHER": (Operator.ALL_GATHER,),
    "ALLGATHER_V": (Operator.ALL_GATHER_V,),
    "ALLTOALL": (Operator.ALL_TO_ALL,),
    "ALLTOALLV": (Operator.ALL_TO_ALL_V,),
    "ALLTOALLVC": (Operator.ALL_TO_ALL_VC,),
    "BROADCAST": (Operator.BROADCAST,),
    "SCATTER": (Operator.SCATTER,),
    "SEND": (Operator.SEND,),
    "RECEIVE": (Operator.RECV,),
    "BATCH_SEND_RECV": (Operator.BATCH_SEND_RECV,),
}
DTYPE_SPELLINGS = {
    "FP16": "float16",
    "FP32": "float32",
    "FP64": "float64",
    "BFP16": "bfloat16",
    "HIF8": "hifloat8",
    "FP8E4M3": "fp8_e4m3fn",
    "FP8E5M2": "fp8_e5m2",
}
SOC_SPELLINGS = {"910B": "910B1"}  # To the checker, 910B is the whole second generation.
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
