"""Picks the kernels that a command works on."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from hccl_build.catalog.model import Catalog, Kernel, Soc
from hccl_build.catalog.names import fold, fold_soc
from hccl_build.diagnostics import Diagnostic, Severity, UserError, did_you_mean


def select_kernels(
    catalog: Catalog,
    patterns: Sequence[str] = (),
    soc_name: str | None = None,
    block: str | None = None,
) -> tuple[Kernel, ...]:
    """The block's kernels for that SoC that match any pattern. Each pattern must match one."""
    kernels = _kernels_of_block(catalog, block or catalog.block)
    scope = "object"
    if soc_name is not None:
        soc = find_soc(catalog, soc_name)
        kernels = tuple(kernel for kernel in kernels if any(map(soc.overlaps, kernel.socs)))
        scope = f"object for {soc.name}"

    patterns = patterns or ["*"]
    found_by = {pattern: {k.name for k in kernels if matches(k, pattern)} for pattern in patterns}
    names = [kernel.name for kernel in kernels]
    if unmatched := [pattern for pattern, found in found_by.items() if not found]:
        raise UserError(
            *(
                Diagnostic(
                    code="unknown-kernel",
                    message=f'no {scope} matches "{pattern}"',
                    help=did_you_mean(pattern, names, otherwise="`hccl-build list` shows them"),
                )
                for pattern in unmatched
            )
        )
    chosen = set[str]().union(*found_by.values())
    return tuple(kernel for kernel in kernels if kernel.name in chosen)


def soc_warnings(catalog: Catalog, soc_name: str) -> list[Diagnostic]:
    trap = catalog.misleading_aliases.get(fold_soc(soc_name))
    remedy = "if you mean one of those, give its whole name, as `npu-smi info` shows it"
    return (
        [Diagnostic(severity=Severity.WARNING, code="misleading-soc", message=trap, help=remedy)]
        if trap
        else []
    )


def _kernels_of_block(catalog: Catalog, name: str) -> tuple[Kernel, ...]:
    blocks = dict.fromkeys([catalog.block, *(kernel.block for kernel in catalog.kernels)])
    if fold(name) not in map(fold, blocks):
        remedy = did_you_mean(name, blocks, otherwise=f"use one of {', '.join(blocks)}")
        message = f'no family of the catalog is in the block "{name}"'
        raise UserError(Diagnostic(code="unknown-block", message=message, help=remedy))
    return tuple(kernel for kernel in catalog.kernels if fold(kernel.block) == fold(name))


def matches(kernel: Kernel, pattern: str) -> bool:
    return fnmatchcase(kernel.name, pattern) or fnmatchcase(kernel.object_name, pattern)


def find_soc(catalog: Catalog, name: str) -> Soc:
    wanted = fold_soc(name)
    for soc in catalog.socs:
        if wanted in map(fold_soc, (soc.name, *soc.aliases)):
            return soc
    traps = catalog.misleading_aliases
    parents = ", ".join(soc.name for soc in catalog.socs if not soc.variant_of)
    raise UserError(
        Diagnostic(
            code="unknown-soc",
            message=f'unknown SoC "{name}"',
            help="; ".join([f"use one of {parents}, or a whole SOC_VERSION", *traps.values()]),
        )
    )
