"""A profile as the terminal shows it."""

from hccl_build.profile.results import Result


def result_text(result: Result) -> str:
    point, profile = result.point, result.profile
    pipes = ", ".join(f"{name} {size_text(n)}" for name, n in profile.pipe_bytes.items() if n)
    counts = [f"{size_text(profile.moved_bytes)} moved ({pipes})"]
    if profile.signals:
        counts.insert(0, f"{profile.signals:,} signals")
    if profile.link_bytes:
        counts.insert(0, f"{profile.hops} {'hop' if profile.hops == 1 else 'hops'}")
        counts.append(f"{size_text(profile.busiest_link_bytes)} on the busiest link")
    least, most = map(time_text, profile.range_us)
    estimate = time_text(profile.estimate_us)
    if least != most:
        estimate += f" ({least} to {most} if one guess is halved or doubled)"
    if point.bus_gbps:
        estimate += f", bus bandwidth {point.bus_gbps:.3g} GB/s"
    lines = [
        f"{point.symbol} in {point.kernel}: {point.case}",
        f"  counts: {', '.join(counts)}",
        f"  estimate: {estimate}",
    ]
    if bottleneck := profile.bottleneck:
        share = bottleneck.duration_us / profile.estimate_us
        place = f", mostly at {bottleneck.location}" if bottleneck.location else ""
        lines.append(f"  bottleneck: {bottleneck.cause}, {share:.0%} of the estimate{place}")
    return "\n".join(lines)


def size_text(size: float) -> str:
    return _scaled(size, 1024, ("B", "KiB", "MiB", "GiB"))


def time_text(microseconds: float) -> str:
    return _scaled(microseconds, 1000, ("us", "ms", "s"))


def _scaled(value: float, step: int, units: tuple[str, ...]) -> str:
    power = max(power for power in range(len(units)) if not power or value >= step**power)
    scaled = value / step**power
    return f"{scaled:{'.0f' if scaled >= 100 else '.3g'}} {units[power]}"
