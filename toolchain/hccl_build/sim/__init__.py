"""Runs Ascend C kernels on the CPU model of the NPU, and reports the rules that they break.

scale = compile_kernel("scale.cpp", soc="910B1")["scale"]
with Cluster("910B1") as cluster:
    x, y = cluster[0].tensor(values), cluster[0].empty(1000, np.float32)
    cluster[0].launch(scale, x, y, 1000, 0.5, blocks=8)
    cluster.run()
"""

from hccl_build.diagnostics import Location, UserError
from hccl_build.sim.arguments import ArgumentError
from hccl_build.sim.checks import check
from hccl_build.sim.cluster import Cluster, Device
from hccl_build.sim.entries import EntryPoint, compile_kernel
from hccl_build.sim.findings import Finding, Instruction, KernelFault
from hccl_build.sim.host import Collective, Communicator, Message, Tiled
from hccl_build.sim.profiles import Delay, Profile, Span
from hccl_build.sim.tensors import Tensor

__all__ = [
    "ArgumentError",
    "Cluster",
    "Collective",
    "Communicator",
    "Delay",
    "Device",
    "EntryPoint",
    "Finding",
    "Instruction",
    "KernelFault",
    "Location",
    "Message",
    "Profile",
    "Span",
    "Tensor",
    "Tiled",
    "UserError",
    "check",
    "compile_kernel",
]
