"""The first model call: route, details, slots, record requests and changes of memory, all at once."""

import re
from collections.abc import Sequence
from dataclasses import replace

from babel import Locale
from langgraph.runtime import Runtime

from regulars.agent import prompts
from regulars.agent.context import Context
from regulars.agent.forms import Understanding, part_of
from regulars.agent.state import Memories, Reading, State
from regulars.domain.allergens import Statements, read_statements
from regulars.domain.answers import Answer, asks_for_human, read_answer
from regulars.domain.candidates import Budget, read_budget
from regulars.domain.data_requests import DataRequest, data_requests
from regulars.domain.facts import RESTRICTIONS, Fact
from regulars.domain.messages import Message
from regulars.domain.recall import rank

HISTORY_CHARACTERS = 800
_WANTS_IDEAS = re.compile(r"\b(suggest|recommend|gift|present|idea)", re.IGNORECASE)
_OVERHEARD = ("route", "language", "facts", "privacy", "answer")
_DATA_REQUESTS: dict[str, DataRequest] = {"delete_data": "erase", "send_data": "export"}
_QUESTIONS = {
    "allergy": "what is the allergy to?",
    "is_allergy": "is that an allergy?",
    "for_whom": "is it just for you?",
    "lift": "should we remove that allergy?",
    "ask_owner": "should we ask the owner?",
    "delete": "should we delete that record?",
    "which": "which record is meant? Give its number as the target.",
}


def understand(state: State, runtime: Runtime[Context]) -> State:
    context, memories = runtime.context, state["memories"]
    short_term, said = memories.short_term, context.said
    statements = read_statements(said)
    awaits_yes_or_no = short_term.question.kind != "allergy" if short_term.question else short_term.draft
    bare = read_answer(said) if awaits_yes_or_no else None
    picks_one = short_term.question and short_term.question.kind == "which" and said.strip(" .").isdecimal()
    has_nothing = not said and not any(message.attachments for message in context.messages)
    if bare or picks_one or has_nothing or not context.listens or context.messages[0].trigger == "consent":
        return {"reading": _reading(Understanding(), statements, state, context, bare=bare)}

    fields = _OVERHEARD if context.silence else _fields(context)
    prompt = prompts.render(
        "understand",
        business=context.business,
        routes=context.routes,
        kinds=context.kinds,
        fields=fields,
        language=Locale.parse(context.business.locale).get_language_name("en"),
        keeps_instructions=context.keeps_instructions,
        today=today(state, context),
        facts=numbered(memories),
        history=transcript(memories.history),
        draft=short_term.draft,
        question=short_term.question and _QUESTIONS[short_term.question.kind],
        message=context.burst,
        count=len(context.messages),
    )
    answer = context.ask(prompt, part_of(Understanding, fields, tuple(context.routes)))
    model = Understanding(**dict(answer)) if answer else _guess(context, statements)
    if any(asks_for_human(message.text) for message in context.messages) and "hand_off" in context.routes:
        model.route = "hand_off"
    if context.silence:
        model.facts = [fact for fact in model.facts if fact.kind in RESTRICTIONS]
    return {"reading": replace(_reading(model, statements, state, context), failed=answer is None)}


def _reading(
    model: Understanding, statements: Statements, state: State, context: Context, *, bare: Answer | None = None
) -> Reading:
    """What either code or the model has read counts."""
    question = state["memories"].short_term.question
    says_it_is_theirs = question is not None and question.kind == "for_whom" and "yes" in (bare, model.answer)
    by_model = [_DATA_REQUESTS[request] for request in model.privacy if request in _DATA_REQUESTS]
    by_code = [request for message in context.messages for request in data_requests(message.text)]
    has_opted_out = any(m.consent == "no_marketing" and m.trigger != "consent" for m in context.messages)
    return Reading(
        model,
        statements,
        bare,
        for_self=statements.for_self or model.for_self or says_it_is_theirs,
        stops_outreach=has_opted_out or "stop_messages" in model.privacy,
        data_requests=tuple(dict.fromkeys((*by_code, *by_model))),
    )


def numbered(memories: Memories) -> dict[str, Fact]:
    """The facts that the model is shown, under the short ids by which it may name them."""
    return {f"f{number}": fact for number, fact in enumerate(memories.facts, 1)}


def today(state: State, context: Context) -> str:
    return f"{context.now.astimezone(state['person'].zone):%A %Y-%m-%d %H:%M}"


def transcript(history: Sequence[Message]) -> list[tuple[str, str]]:
    """The latest messages that fit the budget, oldest first."""
    lines: list[tuple[str, str]] = []
    room = HISTORY_CHARACTERS
    for message in reversed(history):
        text = re.sub(r"\s*https?://\S+", " (link)" if "link" in message.marks else "", message.in_full)
        text = text if len(text) <= 400 else f"{text[:200]} … {text[-200:]}"
        if (room := room - len(text) - 10) < 0:
            break
        lines.append(("Customer" if message.direction == "in" else "Us", text))
    return lines[::-1]


def _fields(context: Context) -> tuple[str, ...]:
    business, actions = context.business, {route.action for route in context.routes.values()}
    optional = {
        ("details",): bool(business.details),
        ("wants", "specific", "product", "avoid", "for_self", "max_price"): "recommend" in actions,
        ("slots",): "book" in actions and bool(business.booking.slots),
        ("resend_link",): "book" in actions,
        ("search",): business.conversations.web_search and context.services.web_search is not None,
        ("records",): bool(context.kinds),
    }
    return (
        "route",
        "language",
        "facts",
        "forget",
        "privacy",
        "answer",
        *(name for names, used in optional.items() if used for name in names),
    )


def _guess(context: Context, statements: Statements) -> Understanding:
    """Without the model, code still sees a plain request for ideas, or a topic named by its title."""
    said, details = context.said, context.business.details
    is_shopping = (
        _WANTS_IDEAS.search(said) or statements.avoid or statements.diet_wishes or read_budget(said) != Budget()
    )
    if is_shopping and "recommend" in context.routes:
        return Understanding(route="recommend")
    codes, topics = list(details), [f"{context.business.public_title(code)} {details[code].about}" for code in details]
    named = [codes[index] for index in rank(said, topics)[:2]]
    return Understanding(route="operations" if named else "", details=named)
