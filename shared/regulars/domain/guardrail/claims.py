"""The model does not pass for a person, nor say that something was done which code did not do."""

import re
from collections.abc import Iterator

from regulars.domain.guardrail.evidence import Breach, Evidence
from regulars.domain.guardrail.reply import Reply
from regulars.domain.language_patterns import pattern
from regulars.domain.values import lowered

_STATUSES = ("booked", "refunded", "cancelled")


def claim_breaches(reply: Reply, evidence: Evidence) -> Iterator[Breach]:
    for match in pattern("claims", "human").finditer(reply.lower):
        yield Breach("human_claim", f"{reply.quote(*match.span())} is untrue. You are an automated assistant.")
    for match in () if evidence.saved else reply.find("saved"):
        if not reply.is_denied(match.start()):
            yield Breach("saved_claim", f"{reply.quote(*match.span())} is untrue: nothing was stored this turn.")
    for match in reply.find("acted"):
        if not reply.is_denied(match.start()) and not _is_on_record(reply, match, evidence):
            advice = "Say what the data says, and what the customer can do."
            yield Breach("action_claim", f"{reply.quote(*match.span())} is untrue: no such thing was done. {advice}")


def _is_on_record(reply: Reply, match: re.Match[str], evidence: Evidence) -> bool:
    """An order's or a booking's own status may be reported, and so may a rule that the reply gives as one."""
    if pattern("claims", "by_me").search(match[0]):
        return False
    statuses = [pattern("claims", status) for status in _STATUSES if pattern("claims", status).search(match[0])]
    is_a_rule = reply.says("conditions", match.start())
    records = [
        lowered(source.text)
        for source in evidence.sources
        if is_a_rule or pattern("claims", "records").search(lowered(source.subject))
    ]
    return any(status.search(record) for status in statuses for record in records)
