"""Simulated devices, and the work that is queued on them."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from hccl_build.catalog.costs import Costs, checked_values, load_costs
from hccl_build.catalog.model import Soc
from hccl_build.catalog.select import find_soc
from hccl_build.project import Project
from hccl_build.sim.arguments import ArgumentError, pack
from hccl_build.sim.entries import EntryPoint
from hccl_build.sim.findings import KernelFault
from hccl_build.sim.host import Collective, Communicator, Tiled
from hccl_build.sim.interface import Struct
from hccl_build.sim.machine import Machine
from hccl_build.sim.memory import SPARSE_BYTES
from hccl_build.sim.profiles import Profile
from hccl_build.sim.session import DEFAULT_TIMEOUT, current_catalog, current_session, soc_named
from hccl_build.sim.simulation import Simulation
from hccl_build.sim.tensors import UNWRITTEN, Tensor
from hccl_build.toml_tables import TableError

MAX_RANKS = 1024
MAX_BLOCKS = 65_535


class Cluster:
    """One device for each rank. As a context manager, it closes at the end.

    `seed` decides how blocks interleave. A kernel that makes no progress for `timeout` seconds of
    CPU time is a `hang`. Without `checks`, kernels run on the fast core, which only computes.
    `communicator` matters only to launches of a `Collective`.
    """

    def __init__(
        self,
        soc: str,
        ranks: int = 1,
        seed: int = 0,
        *,
        checks: bool = True,
        timeout: float | None = None,
        communicator: Communicator | None = None,
    ) -> None:
        if not 1 <= operator.index(ranks) <= MAX_RANKS:
            raise ValueError(f"a cluster has 1 to {MAX_RANKS} ranks, not {ranks}")
        if timeout is not None and not timeout > 0:
            raise ValueError(f"timeout is a number of seconds above 0, not {timeout}")
        session = current_session()
        chip = soc_named(soc)
        seed = (operator.index(seed) + (session.seed if session else 0)) % (1 << 64)
        config = {
            "cores": chip.cores,
            "localBytes": chip.architecture.buffer_bytes,
            "deviceType": chip.device_type,
            "ranks": ranks,
            "seed": seed,
            "isChecked": checks,
            **(communicator or Communicator()).fields(),
        }
        timeout = timeout or (session.timeout if session else DEFAULT_TIMEOUT)
        self.random = np.random.default_rng(seed)
        """For inputs that follow the seed."""
        self._soc = chip
        self._is_checked = checks
        self._simulation = Simulation(config, timeout, session)
        self._devices = [Device(self._simulation, chip, rank, ranks) for rank in range(ranks)]

    @property
    def step(self) -> int:
        """A number of your own for the work that is queued next. Its findings carry it."""
        return self._simulation.step

    @step.setter
    def step(self, step: int) -> None:
        self._simulation.step = step

    def run(self) -> None:
        """Runs all that is queued, with every check. Raises `KernelFault` if anything is found."""
        __tracebackhide__ = True
        session = current_session()
        if session and session.profiles is not None and self._is_checked:
            session.profiles.append(self.profile(timeline=session.with_timelines))
        else:
            self._simulation.run()

    def profile(
        self, costs: Mapping[str, float] | None = None, *, timeline: bool = False
    ) -> Profile:
        """Like `run`, and tells what that work cost. `costs` replace some of the chip's own."""
        __tracebackhide__ = True
        if not self._is_checked:
            raise ValueError("the fast core cannot be profiled; leave out checks=False")
        session = current_session()
        try:
            given = Costs(checked_values(costs or {}))
        except TableError as error:
            raise ValueError(f"costs: {error}; {error.remedy}") from None
        assumed = load_costs(session.project if session else Project(), self._soc) | given
        self._simulation.queue("hccl_sim_record", True)
        self._simulation.run()
        return self._simulation.ask(Machine.profile, assumed, timeline)

    def close(self) -> None:
        """Frees the model. Tensors can still be read."""
        self._simulation.end("is closed")

    def __getitem__(self, rank: int) -> "Device":
        if not -len(self) <= rank < len(self):
            raise IndexError(f"there is no rank {rank}; this cluster has ranks={len(self)}")
        return self._devices[rank]

    def __iter__(self) -> Iterator["Device"]:
        return iter(self._devices)

    def __len__(self) -> int:
        return len(self._devices)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        __tracebackhide__ = True
        unrun = self._simulation.queued_symbols
        self.close()
        if unrun:
            message = f"a launch of {', '.join(unrun)} was queued and never ran; call cluster.run()"
            if error is None:
                raise RuntimeError(message)
            if isinstance(error, AssertionError | KernelFault):
                error.add_note(message)


class Device:
    """One rank of a cluster. It has one stream, so its launches and copies run in order."""

    def __init__(self, simulation: Simulation, soc: Soc, rank: int, ranks: int) -> None:
        self.rank = rank
        self.cores = soc.cores
        self._simulation = simulation
        self._soc = soc
        self._ranks = ranks

    def tensor(self, array: ArrayLike, *, name: str | None = None) -> Tensor:
        """Global memory that holds a copy of the array, or of the bytes. `name` is for reports."""
        is_raw = isinstance(array, bytes | bytearray)
        values = np.frombuffer(array, np.uint8) if is_raw else np.asarray(array)  # type: ignore[arg-type]
        tensor = self._allocate(values.shape, values.dtype, name)
        tensor.write(values)
        return tensor

    def empty(
        self, shape: int | Sequence[int], dtype: DTypeLike, *, name: str | None = None
    ) -> Tensor:
        """Global memory that holds no values yet."""
        tensor = self._allocate(shape, dtype, name)
        if tensor.nbytes < SPARSE_BYTES:
            tensor.allocation.content.fill(UNWRITTEN)
        self._simulation.queue("hccl_sim_set_written", tensor.addresses, False)
        return tensor

    def launch(self, entry: EntryPoint, *arguments: object, blocks: int | None = None) -> None:
        """Queues a launch, which `Cluster.run` runs. Raises `ArgumentError` if it cannot be right.

        Pass a tensor or `None` for a pointer, a number for a scalar, and bytes or a NumPy record
        for a struct. If the first argument is a `Collective`, the rest fill the entry's last
        parameters, and the host chooses `blocks`.
        """
        self._require_runnable(entry)
        call = arguments[0] if arguments else None
        if not isinstance(call, Collective | Tiled):
            self._launch_own(entry, arguments, blocks)
        elif blocks is not None:
            raise ArgumentError(f"the host chooses the blocks of a {type(call).__name__}")
        elif isinstance(call, Collective):
            self._launch_collective(entry, call, arguments[1:])
        elif arguments[1:]:
            raise ArgumentError("a Tiled call takes no further arguments")
        else:
            self._require_own(call.tensors)
            self._queue("hccl_sim_launch_tiled", entry, call.fields(), entry=entry)

    def replay(self) -> None:
        """Queues the last `Collective` again, with the same arguments and tag, as a graph does."""
        self._queue("hccl_sim_replay")

    def copy(self, target: Tensor | range, source: Tensor | range) -> None:
        """Queues a copy by the host, between tensors or parts of a `flag_area`."""
        self._require_own(side for side in (target, source) if isinstance(side, Tensor))
        to, of = (side.addresses if isinstance(side, Tensor) else side for side in (target, source))
        if len(to) != len(of):
            raise ArgumentError(f"the target has {len(to)} bytes, and the source {len(of)}")
        self._queue("hccl_sim_copy", to, of)

    def flag_area(self, *, graph_mode: bool = False) -> range:
        """The addresses of this rank's flags in the layouts of a server."""
        return self._simulation.ask(Machine.flag_area, self.rank, graph_mode)

    def moved_bytes(self) -> list[int]:
        """What each core has moved to and from global memory so far."""
        return self._simulation.ask(Machine.moved_bytes, self.rank)

    def _allocate(self, shape: int | Sequence[int], dtype: DTypeLike, name: str | None) -> Tensor:
        sizes = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
        element = np.dtype(dtype)
        if element.hasobject or not element.isnative or not element.itemsize:
            raise TypeError(f"a device cannot hold values of type {element}")
        if min(sizes, default=0) < 0:
            raise ValueError(f"{sizes} is not a shape")
        return self._simulation.allocate(self.rank, sizes, element, name)

    def _launch_own(
        self, entry: EntryPoint, arguments: Sequence[object], blocks: int | None
    ) -> None:
        own = self._own_arguments(entry, arguments, first=0)
        if not isinstance(blocks, int | np.integer) or not 1 <= blocks <= MAX_BLOCKS:
            raise ArgumentError(f"blocks must be a number from 1 to {MAX_BLOCKS}, not {blocks}")
        self._queue("hccl_sim_launch", entry, own, int(blocks), entry=entry)

    def _launch_collective(
        self, entry: EntryPoint, call: Collective, appended: Sequence[object]
    ) -> None:
        self._require_own(call.tensors)
        first = max(len(entry.parameters) - len(appended), 1) if appended else None
        own = self._own_arguments(entry, appended, first)
        fields = call.fields(self._soc, self._ranks)
        self._queue("hccl_sim_launch_collective", entry, fields, own, entry=entry)

    def _own_arguments(
        self, entry: EntryPoint, arguments: Sequence[object], first: int | None
    ) -> Struct:
        """The values of the parameters from `first` on, and the memory that they give access to."""
        parameters = () if first is None else entry.parameters[first:]
        block = pack(entry.symbol, parameters, arguments)
        passed = [
            (parameter.name, argument)
            for parameter, argument in zip(parameters, arguments, strict=True)
            if isinstance(argument, Tensor)
        ]
        self._require_own(tensor for _, tensor in passed)
        exposed = [(tensor.name, tensor) for tensor in self._simulation.exposed.values()]
        grants = [
            {"range": tensor.addresses, "name": name, "owner": tensor.allocation.rank}
            for name, tensor in passed + exposed
        ]
        return {
            "bytes": block,
            "size": len(block),
            "offset": parameters[0].offset if parameters else 0,
            "grants": grants,
            "grantCount": len(grants),
        }

    def _require_runnable(self, entry: EntryPoint) -> None:
        if not isinstance(entry, EntryPoint):
            raise ArgumentError('launch takes an entry, as compile_kernel(...)["name"] gives')
        if entry.soc == self._soc.name:
            return
        if find_soc(current_catalog(), entry.soc).architecture != self._soc.architecture:
            raise ArgumentError(
                f"{entry.symbol} is compiled for {entry.soc}, and cannot run on {self._soc.name}"
            )

    def _require_own(self, tensors: Iterable[Tensor]) -> None:
        for tensor in tensors:
            if not isinstance(tensor, Tensor):
                raise ArgumentError(f"expected a tensor, not {type(tensor).__name__}")
            if tensor.allocation.owner is not self._simulation:
                raise ArgumentError(f"{tensor.name} belongs to another cluster")

    def _queue(self, function: str, *arguments: object, entry: EntryPoint | None = None) -> None:
        self._simulation.queue(function, self.rank, *arguments, entry=entry)
