"""The second model call: the reply's words, and the choice among the candidates."""

from collections import Counter

from langgraph.runtime import Runtime

from regulars.agent import prompts
from regulars.agent.context import Context
from regulars.agent.forms import Reply, part_of
from regulars.agent.nodes.understand import today, transcript
from regulars.agent.recall import US, recall
from regulars.agent.restrictions import known_facts
from regulars.agent.state import Attempt, State
from regulars.domain.business import Business, Example
from regulars.domain.facts import IN_EVERY_PROMPT, Fact, active
from regulars.domain.guardrail import states_price
from regulars.domain.guardrail.diet_claims import labels_of
from regulars.domain.money import printed
from regulars.domain.products import Product
from regulars.domain.recall import rank

RECALL_CHARACTERS = 480  # About 120 tokens.
EXAMPLE_CHARACTERS = 600


def personalize(state: State, runtime: Runtime[Context]) -> State:
    context, plan, memories = runtime.context, state["plan"], state["memories"]
    business, last = context.business, state.get("attempt")
    rejected, feedback = state.get("redo", ("", ""))
    is_strict = plan.is_strict(business)
    if not (plan.candidates if is_strict else plan.task or feedback):
        return {}
    learning = state.get("learning")
    saved = [fact.text for fact in (*learning.added, *learning.repeated)] if learning else []
    facts = facts_used(state)
    prompt = prompts.render(
        "personalize",
        business=business,
        examples=[] if is_strict else _examples(context),
        today=today(state, context),
        about=[*_about(state, context), *(fact.text for fact in facts if fact.kind != "instruction")],
        instructions=[fact.value for fact in facts if fact.kind == "instruction"],
        recalled=_recalled(state, context),
        sources=plan.sources,
        web=plan.web,
        candidates=[
            _candidate(product, context, in_full=product.id == plan.asked_about) for product in plan.candidates
        ],
        is_filtered=bool(plan.safety.bans or plan.safety.diets),
        history=transcript(memories.history),
        message=context.burst,
        saved=saved,
        count=len(context.messages),
        added={"before": [line[:200] for line in plan.before], "after": [line[:200] for line in plan.after]},
        sells=context.shop.catalog_size > 0,
        services=_priced_services(business) if plan.task == "ask_service" else [],
        rules=business.route(plan.proposal.route).rules,
        task=plan.task,
        ask="" if plan.proposal.short_term.question else plan.ask,
        plain=plan.plain,
        rejected=rejected,
        feedback=feedback,
        faulty=last.reply.message[:600] if last and last.reply else "",
        faults=last.faults if last else (),
    )
    fields = (
        *(() if is_strict else ("message", "unanswered")),
        *(("product_ids", "nothing_fits") * bool(plan.candidates)),
    )
    answer = context.ask(prompt, part_of(Reply, fields))
    return {"attempt": Attempt(Reply(**dict(answer)) if answer else None, last.faults if last else ())}


def facts_used(state: State) -> list[Fact]:
    """Those loaded for this turn that still stand, and the allergies, diets and instructions that it added."""
    loaded = {fact.id for fact in state["memories"].facts}
    return [f for f in active(known_facts(state)) if f.id in loaded or f.kind in IN_EVERY_PROMPT]


def _priced_services(business: Business) -> list[str]:
    return [business.public_title(code) for code, detail in business.details.items() if states_price(detail.text)][:12]


def _about(state: State, context: Context) -> list[str]:
    customer = state["person"].customer
    bought = Counter(item.name for order in customer.orders[:10] for item in order.items)
    slots = state["plan"].proposal.short_term.slots
    parts = {
        "Name": "" if active(known_facts(state), "name") else customer.first_name[:40],
        "Prefers": ", ".join(customer.preferences[:8])[:200],
        "Bought before": ", ".join(name[:60] for name, _ in bought.most_common(3)),
        **slots,
    }
    is_back = context.conversation.sealed_until or any(m.direction == "out" and m.was_said for m in context.recent)
    about = [f"{name}: {value}" for name, value in parts.items() if value]
    return [*about, "Has been in touch before"] if is_back and not state["memories"].history else about


def _candidate(product: Product, context: Context, *, in_full: bool) -> dict[str, str]:
    """The product that they ask about comes in full, so that a question about it can be answered."""
    currency, locale = product.currency or context.business.currency, context.business.locale
    price = printed(product.prices[0], currency, locale)
    about = " ".join(f"{product.category[-30:]}. {product.description or ', '.join(product.tags)}".split())
    about = about.lstrip(". ")[: 400 if in_full else 100]
    options = [f"{v.name[:40]} {printed(v.price, currency, locale)}" for v in product.variants if v.name and v.in_stock]
    if labels := labels_of(product):
        about += f" Labelled: {', '.join(labels)}."
    if in_full and options:
        about += f" Options: {'; '.join(options[:10])}"
    return {
        "id": product.id,
        "name": product.name[:100],
        "price": f"from {price}" if len(product.prices) > 1 else price,
        "about": about,
    }


def _examples(context: Context) -> list[Example]:
    flagged = context.store.flags.examples(context.shop)
    examples = [*context.business.examples, *flagged][::-1]  # The newest correction wins a tie.
    best = [examples[index] for index in rank(context.burst, [example.customer for example in examples])]
    chosen: list[Example] = []
    room = EXAMPLE_CHARACTERS
    for example in dict.fromkeys((*best, *examples[:2])):
        short = Example(customer=example.customer[:150], owner=example.owner[:400])
        if len(chosen) < 3 and (room := room - len(short.customer) - len(short.owner)) >= 0:
            chosen.append(short)
    return chosen


def _recalled(state: State, context: Context) -> list[tuple[str, str]]:
    shown = {m.given_id or m.id for m in (*state["memories"].history, *context.messages, *context.waiting)}
    has_older = context.conversation.sealed_until or any((m.given_id or m.id) not in shown for m in context.recent)
    if not (has_older and context.said):
        return []
    found = recall(
        context.services,
        context.tenure.stored,
        context.said[:500],
        recent=context.recent,
        limit=20,
        meter=context.meter,
    )
    lines: dict[str, str] = {}
    room = RECALL_CHARACTERS
    for passage in found:
        text = passage.text[:240]
        if passage.id not in shown and text not in lines and len(text) + 20 <= room:
            lines[text] = f"{passage.at:%Y-%m-%d} {'Us' if passage.speaker == US else 'Customer'}"
            room -= len(text) + 20
    return [(who, text) for text, who in lines.items()]
