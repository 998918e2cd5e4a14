"""For CI: a suite for each object, with a test for each entry."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hccl_build.verify.reports import Replay
from hccl_build.verify.reports.plain import failure_text
from hccl_build.verify.verification import Failure, Verification


def junit_xml(result: Verification, replay: Replay) -> str:
    failures: dict[tuple[str, str], list[Failure]] = defaultdict(list)
    for failure in result.failures:
        failures[failure.kernel, failure.symbol].append(failure)

    root = Element("testsuites", name="hccl-build verify")
    suites: dict[str, Element] = {}
    for kernel, symbol in sorted(result.cases_by_entry):
        if kernel not in suites:
            suites[kernel] = SubElement(root, "testsuite", name=kernel)
        test = SubElement(suites[kernel], "testcase", classname=kernel, name=symbol)
        if found := failures[kernel, symbol]:
            first = found[0].finding
            element = SubElement(test, "failure", type=first.kind, message=first.message)
            element.text = "\n".join(failure_text(failure, replay) for failure in found)
    for group in (root, *suites.values()):
        group.set("tests", str(len(group.findall(".//testcase"))))
        group.set("failures", str(len(group.findall(".//failure"))))
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True) + "\n"
