"""Puts the final text together. Code, never the model, prints each product's name, price and link."""

from collections.abc import Sequence

from regulars.agent.allergen_answers import warnings
from regulars.agent.context import Context
from regulars.agent.forms import Reply
from regulars.agent.nodes.candidates import recommendation, told_now
from regulars.agent.nodes.personalize import facts_used
from regulars.agent.nodes.route import remembered
from regulars.agent.restrictions import is_for_self, known_facts
from regulars.agent.state import Plan, Proposal, State
from regulars.domain.business import Business, ReviewMode
from regulars.domain.facts import profile
from regulars.domain.guardrail import states_price
from regulars.domain.money import printed
from regulars.domain.products import Product
from regulars.domain.short_term import WINDOW, Question


def compose(
    plan: Plan, prose: str, reply: Reply | None, picks: Sequence[Product], state: State, context: Context
) -> Proposal:
    """With no `prose`, every word comes from the business's texts and data."""
    business, learning = context.business, state.get("learning")
    plan = plan.noting(
        facts=tuple(fact.cited() for fact in facts_used(state)),
        learned=tuple(fact.cited() for fact in told_now(state, context)),
        refused=tuple(learning.refused) if learning else (),
        details=plan.details,
    )
    if plan.proposal.status == "ignored":
        return plan.proposal.but(short_term=state["memories"].short_term)
    if not prose:
        plan = _without_the_model(plan, picks, state, context)
    # The writer sees the data, so it knows best whether the answer is there. Unknown allergens are code's to know.
    lacks_answer = plan.lacks_answer
    if prose and reply:
        lacks_answer = reply.unanswered or (plan.lacks_answer and plan.plain != business.say(business.texts.no_answer))
    if lacks_answer and _may_ask_owner(plan, context):
        question = Question(kind="ask_owner", ids=tuple(message.id for message in context.messages))
        plan = plan.but(ask=business.say(business.texts.offer_to_ask)).remembering(question=question)

    body = prose or plan.plain
    products = "\n".join(_product(product, business) for product in picks)
    if is_for_self(state):
        products = "\n\n".join(filter(None, (products, *warnings(picks, known_facts(state), business))))
    notes = [business.route(plan.proposal.route).note, *(business.details[code].note for code in plan.details)]
    # A question of code's own is asked in code's words, since code will read the answer.
    has_asked = any(mark in prose for mark in "?？") and not plan.proposal.short_term.question
    is_first = bool(context.messages) and "introduced" not in context.conversation.marks and not context.is_owner
    first_contact = business.conversations.first_contact if is_first and plan.proposal.route != "consent" else ""
    parts = [first_contact, *plan.before, body, products, *plan.after, *notes, "" if has_asked else plan.ask]
    kept: list[str] = []
    for part in filter(None, parts):
        if part is body or not any(part in other for other in (*kept, body)):
            kept.append(part)
    text = "\n\n".join(kept)

    is_priced = any(states_price(business.details[code].text) for code in plan.details) and states_price(body)
    marks = (*plan.proposal.marks, *(["pricing"] * is_priced), *(["introduced"] * bool(first_contact)))
    ids = (*(message.id for message in (*state["memories"].history, *context.messages)), context.reply_id)
    plan = plan.remembering(window=ids[-WINDOW:], last_reply=context.reply_id, at=context.now)
    return plan.proposal.but(
        text=text or business.say(business.texts.hello),
        recommendations=tuple(map(recommendation, picks)),
        marks=marks,
        timezone=state["person"].zone.key,
        review=_review_mode(plan.proposal.route, context),
    )


def _may_ask_owner(plan: Plan, context: Context) -> bool:
    short_term = plan.proposal.short_term
    is_free = not (short_term.question or short_term.draft or plan.ask or plan.proposal.need)
    return is_free and bool(context.messages) and not context.is_owner and "hand_off" in context.routes


def _without_the_model(plan: Plan, picks: Sequence[Product], state: State, context: Context) -> Plan:
    business = context.business
    texts, say = business.texts, business.say
    if plan.task == "birthday":
        name = profile(known_facts(state))["name"] or state["person"].customer.first_name
        greeting = say(texts.birthday, name=name) if name else say(texts.birthday_no_name)
        return plan.but(plain=f"{greeting} {say(texts.suggestions)}" if picks else greeting)
    nothing_fits = "" if plan.says_why_not else say(texts.nothing_fits)
    plain = plan.plain if picks else plan.plain.replace(say(texts.suggestions), nothing_fits)
    has_failed = "attempt" in state and not plan.is_strict(business)
    if has_failed and plain in (say(texts.hello), say(texts.no_answer)):  # Code has nothing of substance to say.
        plain, plan = "", plan.apologising(business)
    return plan.but(plain="\n\n".join(filter(None, (remembered(state, context), plain))))


def _product(product: Product, business: Business) -> str:
    price = printed(product.prices[0], product.currency or business.currency, business.locale)
    text = business.texts.product_from if len(product.prices) > 1 else business.texts.product
    line = business.say(text, name=" ".join(product.name.split()), price=price)
    return f"{line}\n  {product.url}" if product.url else line


def _review_mode(route: str, context: Context) -> ReviewMode:
    if route == "consent" or context.is_owner:
        return "off"
    review = context.business.review
    return review.routes.get(route) or context.services.settings.review or review.mode
