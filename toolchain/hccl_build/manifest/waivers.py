"""Comments that waive one code on the element after them, and on all within it."""

import re

from hccl_build.diagnostics import did_you_mean
from hccl_build.manifest.rules import SEVERITIES, UNWAIVABLE_ERRORS
from hccl_build.manifest.values import BadValueError

MARKER = "hccl-build:"
WAIVER = re.compile(rf"{MARKER}\s*allow\s+([\w-]+)\s*:\s*\S")
FORM = f"<!-- {MARKER} allow CODE: reason -->"


def is_waiver(comment: str) -> bool:
    return comment.lstrip().startswith(MARKER)


def waived_code(comment: str) -> str:
    match = WAIVER.match(comment.lstrip())
    if not match:
        raise BadValueError("bad-waiver", "a waiver needs one code and a reason", f"write {FORM}")
    return waivable_code(match[1])


def waivable_code(code: str) -> str:
    if code not in SEVERITIES:
        remedy = did_you_mean(
            code, SEVERITIES, otherwise="use the code that a message shows in brackets"
        )
        raise BadValueError("bad-waiver", f'there is no code "{code}"', remedy)
    if code in UNWAIVABLE_ERRORS:
        raise BadValueError("bad-waiver", f'"{code}" cannot be waived', "fix the error instead")
    return code
