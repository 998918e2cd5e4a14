"""For terminals and for scripts."""

from hccl_build.verify.failures import Defect, FailedCase, distinct
from hccl_build.verify.reports import Replay
from hccl_build.verify.verification import Verification

OBJECTS_NAMED = 4


def failure_text(failure: FailedCase, replay: Replay, *more: str) -> str:
    details = [
        f"entry: {failure.symbol} in {failure.kernel}",
        *more,
        f"case: {failure.case}",
        f"replay: {replay(failure)}",
    ]
    return "\n  ".join([str(failure.finding), *details])


def defect_text(defect: Defect, replay: Replay) -> str:
    if len(defect.failures) == 1:
        return failure_text(defect.first, replay)
    names = ", ".join(defect.objects[:OBJECTS_NAMED])
    if (hidden := len(defect.objects) - OBJECTS_NAMED) > 0:
        names += f" and {hidden} more"
    return failure_text(defect.first, replay, f"affects: {len(defect.failures)} entries in {names}")


def json_document(result: Verification, replay: Replay) -> dict[str, object]:
    findings = [
        _failure_json(defect.first, replay) | {"objects": defect.objects}
        for defect in result.defects
    ]
    waivers = [
        {
            "kind": waiver.kind,
            "at": waiver.place,
            "reason": waiver.reason,
            "findings": len(distinct(failures)),
            "objects": sorted({failure.kernel for failure in failures}),
        }
        for waiver, failures in result.waived.items()
    ]
    return {
        "entries_run": result.entries_run,
        "cases": result.cases,
        "findings": findings,
        "failures": [_failure_json(failure, replay) for failure in result.failures],
        "waived": result.waived_count,
        "waivers": waivers,
    }


def _failure_json(failure: FailedCase, replay: Replay) -> dict[str, object]:
    parties = [
        {
            "rank": party.rank,
            "block": party.block,
            "pipe": party.pipe,
            "instruction": party.name,
            "location": party.location and str(party.location),
            "callers": list(map(str, party.callers)),
        }
        for party in failure.finding.parties
    ]
    return {
        "kernel": failure.kernel,
        "symbol": failure.symbol,
        "kind": failure.finding.kind,
        "location": str(failure.finding.location),
        "message": failure.finding.message,
        "parties": parties,
        "case": failure.case,
        "replay": replay(failure),
    }
