"""`$(NAME)` in a manifest."""

import re
from collections.abc import Mapping

from hccl_build.diagnostics import did_you_mean
from hccl_build.manifest.plan import Target
from hccl_build.manifest.values import BadValueError

MAX_VALUE_BYTES = 1024

# Also matches `${NAME}` and an unclosed `$(NAME`, which would otherwise become folder names.
VARIABLE = re.compile(r"\$[({]\s*[\w\[\]]*\s*[)}]?")


def variables_of(target: Target) -> dict[str, str]:
    """Each variable as it is written, with its value."""
    arch, version, parts = target.arch, target.version, target.version.split(".")
    values = {
        "TARGET_ENV": f"{arch}-linux",
        "ARCH": str(arch),
        "ARM": "aarch64",
        "OS_ARCH": f"linux-{arch}",
        "OS_NAME": "linux",
        "OS_VER": "",
        **dict.fromkeys(("ASCEND_VER", "VERSION", "VERSION_DIR", "CUR_VER"), version),
        **{f"CUR_VER[{n}]": ".".join(parts[:n]) for n in range(1, len(parts) + 1)},
        "LOWER_CUR_VER": version.lower(),
        "TIMESTAMP": target.timestamp or "0",
        "TIMESTAMP_NO": (target.timestamp or "0").replace("_", ""),
        "FILE": "$(FILE)",
    }
    return {f"$({name})": value for name, value in values.items()}


def expand(text: str, variables: Mapping[str, str]) -> str:
    def substitute(match: re.Match[str]) -> str:
        written = match[0]
        if written in variables:
            return variables[written]
        if written == "$(HOME)":
            message = "$(HOME) would make the package depend on who builds it"
            raise BadValueError("unsupported", message, "write a relative path")
        remedy = did_you_mean(written, variables, otherwise=f"use one of: {', '.join(variables)}")
        raise BadValueError("unknown-variable", f'unknown variable "{written}"', remedy)

    if len(text.encode()) > MAX_VALUE_BYTES:
        raise BadValueError(
            "bad-value", f"a value is longer than {MAX_VALUE_BYTES} bytes", "shorten it"
        )
    return VARIABLE.sub(substitute, text)
