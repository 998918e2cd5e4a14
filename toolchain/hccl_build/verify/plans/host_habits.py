"""Which calls a host makes to an entry, so that no kernel is blamed for one that it never gets."""

from dataclasses import replace

from hccl_build.catalog.model import Entry, Soc
from hccl_build.verify.cases import Case, Placement

A3 = 4  # The device type of the 910_93.
SERVER_RANKS = 16

_WITHIN_SERVER = ("server", "server_v16", "superkernel_server")
_ON_MESH = ("mesh", "superkernel_mesh")


def is_collective(entry: Entry) -> bool:
    return entry.layout.is_collective


def has_graph_mode(entry: Entry) -> bool:
    return entry.operator not in ("all_gather_v", "reduce_scatter_v")


def can_cross_servers(entry: Entry, soc: Soc) -> bool:
    return entry.layout not in _WITHIN_SERVER or _has_both_forms(entry, soc)


def most_ranks(entry: Entry, soc: Soc) -> int:
    if entry.layout in _ON_MESH:
        return 64
    return 768 if can_cross_servers(entry, soc) else SERVER_RANKS


def as_host_would(case: Case, soc: Soc, ranks: int) -> Case:
    """Drops the traits that no host combines with this entry, and adds those that it always has."""
    entry = case.entry
    across_servers = _has_both_forms(entry, soc) and (case.across_servers or ranks > SERVER_RANKS)
    least_blocks = ranks if entry.layout in _WITHIN_SERVER and not across_servers else 1
    if entry.operator == "batch_send_recv":
        least_blocks = 2
    is_apart = entry.operator != entry.operator.base or entry.operator.is_point_to_point
    is_fused = entry.layout.is_superkernel
    return replace(
        case,
        across_servers=across_servers,
        core_limit=case.core_limit and max(case.core_limit, least_blocks),
        graph_mode=is_fused or (case.graph_mode and has_graph_mode(entry)),
        placement=Placement.APART if is_apart else case.placement,
        deterministic=entry.deterministic or (case.deterministic and not is_fused),
        counting=case.counting and entry.layout.base in ("server", "crossnode"),
    )


def _has_both_forms(entry: Entry, soc: Soc) -> bool:
    """The one entry that serves both a server and, through a peer table, several."""
    is_all_to_all = (entry.layout, entry.operator) == ("server", "all_to_all")
    return is_all_to_all and soc.device_type == A3
