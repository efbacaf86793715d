"""Reads the model's words before anyone else does: one rewrite with the reason, then a plain reply by code."""

from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command

from regulars.agent import prompts
from regulars.agent.compose import Body, compose
from regulars.agent.context import Context
from regulars.agent.forms import RuleCheck, Writing
from regulars.agent.plan import Plan
from regulars.agent.situation import Situation
from regulars.agent.state import Attempt, Redo, State, stored
from regulars.domain.candidates import Budget, read_budget
from regulars.domain.guardrail import Evidence, Source, breaches
from regulars.domain.products import Product

MOST_PICKS = 3


def guardrail(state: State, runtime: Runtime[Context]) -> Command[Literal["personalize", "review"]]:
    plan, situation, attempt = state["plan"], state["situation"], state.get("attempt", Attempt(None))
    writing, faults, is_strict = attempt.writing, attempt.faults, plan.is_strict(situation.business)
    body = Body(_picks(plan, writing, situation), has_failed="attempt" in state and not is_strict)
    if writing and is_strict:
        faults = tuple(_strays(plan, writing))
    elif writing and not _is_left_to_code(writing, body, plan):
        written = Body(body.picks, writing.message.strip(), writing.unanswered)
        found = _strays(plan, writing) + _breaches(written, plan, situation, state.get("redo", Redo()))
        found = found or _broken_rules(written, plan, situation)
        if found and not faults:
            return Command(goto="personalize", update=State(attempt=Attempt(writing, tuple(found))))
        body, faults = body if found else written, tuple(dict.fromkeys((*faults, *found)))
    written_by = "code" if not body.prose else "rewrite" if faults else "model"
    proposal = compose(plan.noting(guardrail=faults, written_by=written_by), body, situation)
    return Command(goto="review", update=State(proposal=stored(proposal)))


def _is_left_to_code(writing: Writing, body: Body, plan: Plan) -> bool:
    """Code says that nothing fits, or overrules it. The model's words stay only where they answer more than that."""
    return writing.nothing_fits and not writing.product_ids and bool(body.picks or not plan.sources)


def _picks(plan: Plan, writing: Writing | None, situation: Situation) -> list[Product]:
    """A schema cannot stop a model from inventing an id, so only candidates count."""
    offered = {product.id: product for product in plan.candidates}
    if not (writing and offered):
        return list(plan.candidates[:MOST_PICKS])
    picked = [offered[product_id] for product_id in dict.fromkeys(writing.product_ids) if product_id in offered]
    if not picked and writing.nothing_fits and plan.is_specific:
        return []
    named = [product for product in situation.context.catalog.named_in(writing.message[:5000]) if product.id in offered]
    return (picked or named or list(plan.candidates))[:MOST_PICKS]


def _strays(plan: Plan, writing: Writing) -> list[str]:
    offered = {product.id for product in plan.candidates}
    strays = [product_id for product_id in dict.fromkeys(writing.product_ids) if product_id not in offered]
    return [f"{product_id[:60]!r} is not among the candidates, and was dropped." for product_id in strays[:3]]


def _breaches(body: Body, plan: Plan, situation: Situation, redo: Redo) -> list[str]:
    if not body.prose:
        return ["The message is empty."]
    business, learning = situation.business, situation.learning
    trusted = f"{business.about} {business.reply_to} {business.postal_address} {redo.feedback}".strip()
    has_saved = bool(plan.proposal.saved or learning.stated or learning.forgotten)
    evidence = Evidence(
        catalog=situation.context.catalog,
        safety=plan.safety if plan.candidates else situation.safety(plan.proposal.short_term.avoid),
        picks=body.picks,
        candidates=plan.candidates,
        currency=business.currency,
        sources=[*plan.sources, Source(subject="", text=trusted)],
        customer_text=situation.burst.words,
        budget=_their_budget(situation),
        banned_phrases=business.rules.banned_phrases,
        max_length=business.rules.max_length,
        saved=has_saved and not (learning.refused or learning.full),
        withheld=[business.booking.link] if business.booking.link else [],
    )
    return [breach.reason for breach in breaches(body.prose, evidence)][:6]


def _their_budget(situation: Situation) -> Budget:
    """From their own earlier words, never from the model's reading of them."""
    theirs = [message for message in situation.memories.history if message.direction == "in"]
    budgets = (read_budget(message.words) for message in reversed(theirs))
    return next((budget for budget in budgets if budget != Budget()), Budget())


def _broken_rules(body: Body, plan: Plan, situation: Situation) -> list[str]:
    """The third call, only where the route has prose rules. A reply that could not be checked does not pass."""
    business, rules = situation.business, situation.business.route(plan.route).rules
    if not rules:
        return []
    text = compose(plan, body, situation).text
    prompt = prompts.render("check_rules", business=business, rules=rules, message=situation.burst.in_full, reply=text)
    answer = situation.context.ask(prompt, RuleCheck)
    if answer is None:
        return ["The business's rules could not be checked."]
    return [reason[:200] for reason in answer.broken[:3] if reason.strip()]
