"""Saves what the message tells us before any reply is written, so an allergy binds the turn that states it."""

from langgraph.runtime import Runtime

from regulars.adapters.store.conversations import Change
from regulars.agent.context import Context
from regulars.agent.forms import NewFact
from regulars.agent.nodes.understand import numbered
from regulars.agent.state import State
from regulars.domain.allergens import diet_named, is_familiar
from regulars.domain.answers import confirms, read_answer
from regulars.domain.catalog import Catalog
from regulars.domain.consent import contact
from regulars.domain.facts import RESTRICTIONS, Fact, active
from regulars.domain.guardrail import Evidence, Source, breaches
from regulars.domain.learning import Learning
from regulars.domain.on_file import restrictions_in
from regulars.domain.short_term import Question
from regulars.domain.words import holds_phrase

_MOST_PROPOSED = 12
_TO_SOMETHING = "allergy"  # An entry that does not say to what.
_PER_WRITE = 40  # A transaction takes 100 actions, and retiring a fact is two.


def persist_memory(state: State, runtime: Runtime[Context]) -> State:
    context, reading, memories = runtime.context, state["reading"], state["memories"]
    learning, shown = Learning(state["person"].facts, context.now), numbered(memories)
    for message in context.messages:
        learning.read_restrictions(message)
    question = memories.short_term.question
    if question and question.kind == "allergy" and not learning.added:
        learning.take_as_allergy(context.messages[0])
    others = [fact for fact in reading.model.facts if not _binds(fact, learning, shown, context)]
    for fact in others[:_MOST_PROPOSED]:
        _propose(fact, learning, shown, context)
    for message in context.messages:
        learning.end_diets(message)
    if "erase" not in reading.data_requests:  # That is the owner's to do, all at once.
        for forget in reading.model.forget[:_MOST_PROPOSED]:
            if forget.id in shown:
                learning.forget(shown[forget.id], quote=forget.quote, among=context.messages)
    learning.close_allergies(context.messages)
    if question and lifts_allergy(question, context.said) and not context.silence:
        lifted = [fact for fact in active(learning.known, "allergy") if fact.id in question.ids]
        learning.retired += [fact.retired(context.messages[-1].id, context.now) for fact in lifted]
    if reading.stops_outreach:
        addresses = {contact(message.channel, message.address) for message in context.messages}
        context.store.consents.record(addresses, "no_marketing", context.now)

    changed = list({fact.id: fact for fact in (*learning.added, *learning.retired)}.values())
    for start in range(0, len(changed), _PER_WRITE):

        def save(change: Change, start: int = start) -> None:
            for fact in changed[start : start + _PER_WRITE]:
                change.put_fact(fact, is_new=fact.active)

        context.tenure.write(save)
    return {"learning": learning}


def lifts_allergy(question: Question, said: str) -> bool:
    """Only code's own reading of a plain answer lifts one: never the model's."""
    return confirms(said) if question.kind == "lift" else question.kind == "is_allergy" and read_answer(said) == "no"


def _binds(fact: NewFact, learning: Learning, shown: dict[str, Fact], context: Context) -> bool:
    """Takes an allergy or a diet, and says whether it was one. Words that may not be printed back are left out."""
    if fact.kind not in RESTRICTIONS:
        return False
    entry = fact.value.strip() or _TO_SOMETHING
    if adds_claims(entry, context) and not (fact.kind == "diet" and diet_named(entry)):
        familiar = [value for kind, value in restrictions_in(entry) if kind == "diet" or is_familiar(value)]
        entry = ", ".join(familiar) or (_TO_SOMETHING if fact.kind == "allergy" else "")
    who = "someone else" if fact.who.strip() and adds_claims(fact.who, context) else fact.who
    is_bound = learning.bind(fact.kind, entry, subject=who, quote=fact.quote, among=context.messages)
    if (outdated := shown.get(fact.replaces)) and outdated.kind == fact.kind == "diet":
        learning.replace_diet(outdated, quote=fact.quote, among=context.messages)
    return is_bound or fact.kind == "allergy"


def _propose(fact: NewFact, learning: Learning, shown: dict[str, Fact], context: Context) -> None:
    if fact.kind == "instruction" and not context.keeps_instructions:
        learning.refused.append("instruction: this business does not keep them")
    elif adds_claims(f"{fact.value} {fact.who}", context):
        learning.refused.append(f"{fact.kind}: it claims more than they said")
    else:
        kind = "other" if fact.kind == "diet" else fact.kind  # One that code cannot enforce is only remembered.
        replaces = shown.get(fact.replaces)
        learning.propose(
            kind, fact.value, subject=fact.who, quote=fact.quote, replaces=replaces, among=context.messages
        )


def adds_claims(value: str, context: Context) -> bool:
    """Code prints stored values back, so what the model puts in one must pass the guardrail, unless they said it."""
    if holds_phrase(context.said, value):
        return False
    theirs = Source(subject="", text=context.said)
    evidence = Evidence(catalog=Catalog(()), currency=context.business.currency, sources=[theirs], saved=True)
    return bool(breaches(value, evidence))
