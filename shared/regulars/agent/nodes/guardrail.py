"""Reads the model's words before anyone else does: one rewrite with the reason, then a plain reply by code."""

from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command

from regulars.agent import prompts
from regulars.agent.compose import compose
from regulars.agent.context import Context
from regulars.agent.forms import Reply, RuleCheck
from regulars.agent.restrictions import safety_of
from regulars.agent.state import Attempt, Plan, State, stored
from regulars.domain.candidates import Budget, read_budget
from regulars.domain.guardrail import Evidence, Source, breaches
from regulars.domain.products import Product

MOST_PICKS = 3


def guardrail(state: State, runtime: Runtime[Context]) -> Command[Literal["personalize", "review"]]:
    context, plan, attempt = runtime.context, state["plan"], state.get("attempt")
    reply, faults = (attempt.reply, attempt.faults) if attempt else (None, ())
    picks = _picks(plan, reply, state, context)
    prose = ""
    # Code says that nothing fits, or overrules it. The model's words stay only where they answer something else too.
    is_left_to_code = reply and reply.nothing_fits and not reply.product_ids and (picks or not plan.sources)
    if reply and plan.is_strict(context.business):
        faults = tuple(_strays(plan, reply))
    elif reply and not is_left_to_code:
        found = [*_strays(plan, reply), *_breaches(reply.message, picks, state, context)]
        found = found or _broken_rules(compose(plan, reply.message, reply, picks, state, context).text, state, context)
        if found and not faults:
            return Command(goto="personalize", update=State(attempt=Attempt(reply, tuple(found))))
        prose = "" if found else reply.message.strip()
        faults = tuple(dict.fromkeys((*faults, *found)))
    written_by = "code" if not prose else "rewrite" if faults else "model"
    plan = plan.noting(guardrail=faults, written_by=written_by)
    return Command(goto="review", update=State(proposal=stored(compose(plan, prose, reply, picks, state, context))))


def _picks(plan: Plan, reply: Reply | None, state: State, context: Context) -> list[Product]:
    """A schema cannot stop a model from inventing an id, so only candidates count."""
    offered = {product.id: product for product in plan.candidates}
    if not (reply and offered):
        return list(plan.candidates[:MOST_PICKS])
    picked = [offered[product_id] for product_id in dict.fromkeys(reply.product_ids) if product_id in offered]
    # Every candidate fits an open request, so only of a specific one can it be true that nothing does.
    is_specific = "reading" in state and (state["reading"].model.specific or state["reading"].model.product)
    if not picked and reply.nothing_fits and is_specific:
        return []
    named = [product for product in context.catalog.named_in(reply.message[:5000]) if product.id in offered]
    return (picked or named or list(plan.candidates))[:MOST_PICKS]


def _strays(plan: Plan, reply: Reply) -> list[str]:
    offered = {product.id for product in plan.candidates}
    strays = [product_id for product_id in dict.fromkeys(reply.product_ids) if product_id not in offered]
    return [f"{product_id[:60]!r} is not among the candidates, and was dropped." for product_id in strays[:3]]


def _breaches(text: str, picks: list[Product], state: State, context: Context) -> list[str]:
    if not text.strip():
        return ["The message is empty."]
    plan, business, learning = state["plan"], context.business, state.get("learning")
    _, feedback = state.get("redo", ("", ""))
    trusted = {"": f"{business.about} {business.reply_to} {business.postal_address} {feedback}".strip()}
    has_learned = learning and (learning.added or learning.repeated or learning.forgotten)
    evidence = Evidence(
        catalog=context.catalog,
        safety=plan.safety if plan.candidates else safety_of(state, context, plan.proposal.short_term.avoid),
        picks=picks,
        candidates=plan.candidates,
        currency=business.currency,
        sources=[*plan.sources, *(Source(subject=subject, text=text) for subject, text in trusted.items())],
        customer_text=context.said,
        budget=_their_budget(state),
        banned_phrases=business.rules.banned_phrases,
        max_length=business.rules.max_length,
        saved=bool(plan.proposal.saved or has_learned) and not (learning and (learning.refused or learning.full)),
        withheld=[business.booking.link] if business.booking.link else [],
    )
    return [breach.reason for breach in breaches(text, evidence)][:6]


def _their_budget(state: State) -> Budget:
    """From their own earlier words, never from the model's reading of them."""
    earlier = (
        read_budget(message.text) for message in reversed(state["memories"].history) if message.direction == "in"
    )
    return next((budget for budget in earlier if budget != Budget()), Budget())


def _broken_rules(text: str, state: State, context: Context) -> list[str]:
    """The third call, only where the route has prose rules. A reply that could not be checked does not pass."""
    rules = context.business.route(state["plan"].proposal.route).rules
    if not rules:
        return []
    prompt = prompts.render("check_rules", business=context.business, rules=rules, message=context.burst, reply=text)
    answer = context.ask(prompt, RuleCheck)
    if answer is None:
        return ["The business's rules could not be checked."]
    return [reason[:200] for reason in answer.broken[:3] if reason.strip()]
