"""Saves what the message tells us before any reply is written, so an allergy binds the turn that states it."""

from langgraph.runtime import Runtime

from regulars.adapters.store.conversations import Change
from regulars.agent.context import Context
from regulars.agent.nodes.understand import numbered
from regulars.agent.state import State
from regulars.domain.answers import confirms
from regulars.domain.catalog import Catalog
from regulars.domain.facts import active
from regulars.domain.guardrail import Evidence, Source, breaches
from regulars.domain.learning import Learning
from regulars.domain.words import holds_phrase

_MOST_PROPOSED = 12
_PER_WRITE = 40  # A transaction takes 100 actions, and retiring a fact is two.


def persist_memory(state: State, runtime: Runtime[Context]) -> State:
    context, reading, memories = runtime.context, state["reading"], state["memories"]
    learning, shown = Learning(state["person"].facts, context.now), numbered(memories)
    for message in context.messages:
        learning.read_allergies(message)
    question = memories.short_term.question
    if question and question.kind == "allergy" and not learning.added:
        learning.take_as_allergy(context.messages[0])
    for fact in reading.model.facts[:_MOST_PROPOSED]:
        if fact.kind == "instruction" and not context.keeps_instructions:
            learning.refused.append("instruction: this business does not keep them")
        elif adds_claims(f"{fact.value} {fact.who}", context):
            learning.refused.append(f"{fact.kind}: it claims more than they said")
        else:
            replaces = shown.get(fact.replaces)
            learning.propose(
                fact.kind, fact.value, subject=fact.who, quote=fact.quote, replaces=replaces, among=context.messages
            )
    for forget in reading.model.forget[:_MOST_PROPOSED]:
        if forget.id in shown:
            learning.forget(shown[forget.id], quote=forget.quote, among=context.messages)
    learning.close_allergies(context.messages)
    # Only code's own reading of a plain yes lifts an allergy: never the model's.
    if question and question.kind == "lift" and confirms(context.said) and not context.silence:
        lifted = [fact for fact in active(learning.known, "allergy") if fact.id in question.ids]
        learning.retired += [fact.retired(context.messages[-1].id, context.now) for fact in lifted]

    changed = list({fact.id: fact for fact in (*learning.added, *learning.retired)}.values())
    for start in range(0, len(changed), _PER_WRITE):

        def save(change: Change, start: int = start) -> None:
            for fact in changed[start : start + _PER_WRITE]:
                change.put_fact(fact, is_new=fact.active)

        context.tenure.write(save)
    return {"learning": learning}


def adds_claims(value: str, context: Context) -> bool:
    """Code prints stored values back, so what the model puts in one must pass the guardrail, unless they said it."""
    if holds_phrase(context.said, value):
        return False
    theirs = Source(subject="", text=context.said)
    evidence = Evidence(catalog=Catalog(()), currency=context.business.currency, sources=[theirs], saved=True)
    return bool(breaches(value, evidence))
