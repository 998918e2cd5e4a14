"""For terminals and for scripts."""

from hccl_build.verify.findings import Act
from hccl_build.verify.reports import Replay
from hccl_build.verify.verification import Failure, Verification


def failure_text(failure: Failure, replay: Replay) -> str:
    finding = failure.finding
    details = [
        *(line for party in finding.parties for line in _party_lines(party)),
        f"entry: {failure.symbol} in {failure.kernel}",
        f"case: {failure.case}",
        f"replay: {replay(failure)}",
    ]
    return "\n  ".join([f"{failure.location}: error[{finding.kind}]: {finding.message}", *details])


def _party_lines(party: Act) -> list[str]:
    return [str(party), *(f"  from {caller}" for caller in party.callers)]


def json_document(result: Verification, replay: Replay) -> dict[str, object]:
    failures = [_failure_json(failure, replay) for failure in result.failures]
    return {"entries_run": result.entries_run, "cases": result.cases, "failures": failures}


def _failure_json(failure: Failure, replay: Replay) -> dict[str, object]:
    parties = [
        {
            "rank": act.rank,
            "block": act.block,
            "pipe": act.pipe,
            "instruction": act.what,
            "location": act.location and str(act.location),
            "callers": list(map(str, act.callers)),
        }
        for act in failure.finding.parties
    ]
    return {
        "kernel": failure.kernel,
        "symbol": failure.symbol,
        "kind": failure.finding.kind,
        "location": str(failure.location),
        "message": failure.finding.message,
        "parties": parties,
        "case": failure.case,
        "replay": replay(failure),
    }
