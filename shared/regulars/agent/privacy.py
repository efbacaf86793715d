"""An opt-out is confirmed once, and a request for their data reaches the owner, whatever else the turn does."""

import re

from regulars.agent.context import Context
from regulars.agent.state import Plan, Reading
from regulars.domain.conversation import Conversation
from regulars.domain.words import words

_CONSENT_MARKS = ("stop", "start", "no_marketing")
_SENTENCE = re.compile(r"[^.!?。！？\n]+[?？]?")
ALREADY_CONFIRMED = "already confirmed"


def last_confirmed(conversation: Conversation) -> str:
    marks = conversation.marks
    return max((mark for mark in marks if mark in _CONSENT_MARKS), key=marks.__getitem__, default="")


def with_requests(plan: Plan, reading: Reading, context: Context) -> Plan:
    texts, say = context.business.texts, context.business.say
    lines = []
    if reading.stops_outreach and last_confirmed(context.conversation) != "no_marketing":
        lines.append(say(texts.offers_stopped))
        plan = plan.proposing(marks=(*plan.proposal.marks, "no_marketing"))
    if not context.silence:
        requested = {"erase": texts.erasure_requested, "export": texts.export_requested}
        lines += [say(requested[request]) for request in reading.data_requests]
    return plan.but(before=(*plan.before, *lines))


def asks_nothing_else(reading: Reading, context: Context) -> bool:
    model = reading.model
    if not (reading.stops_outreach or reading.data_requests) or model.details or model.product or model.records:
        return False
    if reading.failed:
        return _is_one_request(context.said)
    action = context.business.route(model.route).action
    return (model.route == "chat" and _is_one_request(context.said)) or action in ("close", "ignore", "memory")


def _is_one_request(said: str) -> bool:
    """A second sentence that ends in a question mark wants an answer of its own."""
    sentences = [sentence for sentence in _SENTENCE.findall(said) if len(words(sentence)) > 2]
    return len(sentences) < 2 or not any(sentence.endswith(("?", "？")) for sentence in sentences)
