"""A verification as text, JSON, JUnit XML or a web page."""

from collections.abc import Callable
from typing import TypeAlias

from hccl_build.verify.failures import FailedCase

Replay: TypeAlias = Callable[[FailedCase], str]
"""Gives the command that shows a failure again."""
