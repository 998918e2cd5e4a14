"""For CI: a suite for each object, with a test for each entry."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hccl_build.verify.failures import FailedCase
from hccl_build.verify.reports import Replay
from hccl_build.verify.reports.plain import failure_text
from hccl_build.verify.verification import Verification


def junit_xml(result: Verification, replay: Replay) -> str:
    failures: dict[tuple[str, str], list[FailedCase]] = defaultdict(list)
    for failure in result.failures:
        failures[failure.kernel, failure.symbol].append(failure)

    root = Element("testsuites", name="hccl-build verify")
    suites: dict[str, Element] = {}
    for kernel, symbol in sorted({*result.cases_by_entry, *failures}):
        if kernel not in suites:
            suites[kernel] = SubElement(root, "testsuite", name=kernel)
        test = SubElement(suites[kernel], "testcase", classname=kernel, name=symbol)
        if found := failures[kernel, symbol]:
            first = found[0].finding
            element = SubElement(test, "failure", type=first.kind, message=_legal(first.message))
            element.text = _legal("\n".join(failure_text(failure, replay) for failure in found))
    for group in (root, *suites.values()):
        group.set("tests", str(len(group.findall(".//testcase"))))
        group.set("failures", str(len(group.findall(".//failure"))))
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True) + "\n"


def _legal(text: str) -> str:
    """A check's message may hold characters that XML cannot, such as those of colour codes."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)
