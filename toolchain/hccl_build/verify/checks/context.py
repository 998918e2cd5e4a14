"""What queuing one case takes."""

from dataclasses import dataclass

import numpy as np

from hccl_build.sim import Cluster, Collective, EntryPoint, Finding, KernelFault
from hccl_build.verify.cases import Case
from hccl_build.verify.objects import Objects


@dataclass(frozen=True, slots=True)
class Context:
    case: Case
    cluster: Cluster
    objects: Objects
    dice: np.random.Generator

    def entry_point(self) -> EntryPoint:
        return self.objects.entry_point(self.case.kernel, self.case.entry)


def host_call(case: Case) -> Collective:
    """The call as the host is given it, less its memory."""
    return Collective(
        case.entry.layout,
        case.entry.operator,
        count=case.count,
        dtype=case.dtype.name if case.dtype else None,
        reduction=case.reduction,
        core_limit=case.core_limit,
        spare_cores=case.spare_cores,
        graph_mode=case.graph_mode,
        deterministic=case.deterministic,
        starts_graph=case.replayed,
        servers=case.servers,
        drives_network_card=case.drives_network_card,
        fusable=case.entry.fusable,
    )


def cannot_launch(message: str) -> KernelFault:
    return KernelFault(Finding(kind="cannot-launch", message=message, is_fatal=True))
