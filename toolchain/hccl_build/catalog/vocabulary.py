"""What an entry point computes and how it gets its arguments, in the terms of the host."""

from enum import StrEnum, auto


class Operator(StrEnum):
    ADD = auto()
    MUL = auto()
    MAXIMUM = auto()
    MINIMUM = auto()
    MEMSET = auto()
    ALL_GATHER = auto()
    ALL_GATHER_V = auto()
    ALL_REDUCE = auto()
    ALL_REDUCE_ONE_SHOT = auto()
    ALL_REDUCE_TWO_SHOT = auto()
    ALL_TO_ALL = auto()
    ALL_TO_ALL_V = auto()
    ALL_TO_ALL_VC = auto()
    BROADCAST = auto()
    REDUCE = auto()
    REDUCE_SCATTER = auto()
    REDUCE_SCATTER_V = auto()
    SCATTER = auto()
    SEND = auto()
    RECV = auto()
    BATCH_SEND_RECV = auto()
    BARRIER = auto()
    CLEAR_FLAGS = auto()

    @property
    def base(self) -> "Operator":
        """The operator of which this is the form with a count for each rank, or itself."""
        return Operator(self.removesuffix("_v").removesuffix("_vc"))

    @property
    def reduces(self) -> bool:
        return "reduce" in self

    @property
    def is_point_to_point(self) -> bool:
        return self in (Operator.SEND, Operator.RECV, Operator.BATCH_SEND_RECV)

    @property
    def has_dtype(self) -> bool:
        return self not in (Operator.MEMSET, Operator.BARRIER, Operator.CLEAR_FLAGS)


class Layout(StrEnum):
    ELEMENTWISE_3WORD = auto()
    ELEMENTWISE_4WORD = auto()
    MEMSET = auto()
    SERVER = auto()
    SERVER_V16 = auto()
    SERVER_V768 = auto()
    CROSSNODE = auto()
    MESH = auto()
    SUPERKERNEL_SERVER = auto()
    SUPERKERNEL_CROSSNODE = auto()
    SUPERKERNEL_MESH = auto()

    @property
    def base(self) -> str:
        """The name of the layouts that this one is a variant of."""
        return self.partition("_")[0]

    @property
    def is_superkernel(self) -> bool:
        return self.base == "superkernel"


def _operators(names: str) -> tuple[Operator, ...]:
    return tuple(map(Operator, names.split()))


_ELEMENTWISE = _operators("add mul maximum minimum")
_FUSABLE = _operators("all_reduce reduce_scatter all_gather all_to_all")
_FUSABLE_ON_MESH = _operators(
    "all_reduce_one_shot all_reduce_two_shot reduce_scatter all_gather all_to_all"
)

LAUNCHED_WITH: dict[Layout, tuple[Operator, ...]] = {
    Layout.ELEMENTWISE_3WORD: _ELEMENTWISE,
    Layout.ELEMENTWISE_4WORD: _ELEMENTWISE,
    Layout.MEMSET: (Operator.MEMSET,),
    Layout.SERVER: _FUSABLE + _operators("broadcast barrier clear_flags"),
    Layout.SERVER_V16: _operators("all_gather_v reduce_scatter_v all_to_all_v all_to_all_vc"),
    Layout.SERVER_V768: (Operator.ALL_TO_ALL_V,),
    Layout.CROSSNODE: _operators("all_reduce reduce_scatter all_gather"),
    Layout.MESH: _FUSABLE_ON_MESH
    + _operators("all_to_all_v broadcast reduce scatter send recv batch_send_recv"),
    Layout.SUPERKERNEL_SERVER: _FUSABLE,
    Layout.SUPERKERNEL_CROSSNODE: _FUSABLE,
    Layout.SUPERKERNEL_MESH: _FUSABLE_ON_MESH,
}
"""The operators that a host launches with each layout."""
