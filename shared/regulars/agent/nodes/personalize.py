"""The second model call: the reply's words, and the choice among the candidates."""

from babel import Locale
from langgraph.runtime import Runtime

from regulars.agent import briefing, prompts
from regulars.agent.compose import writes_its_own_offer
from regulars.agent.context import Context
from regulars.agent.forms import Writing, form_of
from regulars.agent.plan import REPLY, Plan
from regulars.agent.situation import Situation
from regulars.agent.state import Attempt, Redo, State
from regulars.agent.transcript import today, transcript
from regulars.domain.facts import active
from regulars.ports import Prompt


def personalize(state: State, runtime: Runtime[Context]) -> State:
    plan, situation = state["plan"], state["situation"]
    last, redo = state.get("attempt", Attempt(None)), state.get("redo", Redo())
    is_strict = plan.is_strict(situation.business)
    if plan.is_final or not (plan.candidates if is_strict else plan.task or redo.feedback):
        return {}
    words = () if is_strict else ("message", "unanswered")
    picks = ("product_ids", "nothing_fits") if plan.candidates else ()
    answer = runtime.context.ask(_prompt(plan, situation, last, redo), form_of((Writing,), (*words, *picks)))
    return {"attempt": Attempt(Writing(**dict(answer)) if answer else None, last.faults)}


def _prompt(plan: Plan, situation: Situation, last: Attempt, redo: Redo) -> Prompt:
    business, context = situation.business, situation.context
    return prompts.render(
        "personalize",
        business=business,
        sells=context.setup.has_catalog,
        examples=[] if plan.is_strict(business) else briefing.examples_for(situation),
        today=today(context.now, situation.person.zone),
        about=briefing.about_them(plan, situation),
        instructions=[fact.value for fact in active(situation.facts, "instruction")],
        recalled=briefing.recalled(situation),
        sources=plan.sources,
        web=plan.web,
        candidates=[
            briefing.candidate(each, business, in_full=each.id == plan.asked_about) for each in plan.candidates
        ],
        is_filtered=bool(plan.safety.bans or plan.safety.diets),
        history=transcript(situation.memories.history),
        message=situation.burst.in_full,
        count=len(situation.burst),
        saved=[fact.text for fact in situation.learning.stated],
        added={"before": [line[:200] for line in plan.before], "after": [line[:200] for line in plan.after]},
        rules=business.route(plan.route).rules,
        language=Locale(business.language).get_language_name("en") if plan.has_own_lines else "",
        offers_to_ask=writes_its_own_offer(plan, situation),
        task=plan.task or REPLY,
        ask="" if plan.proposal.short_term.question else plan.ask,
        plain=plan.plain(business),
        rejected=redo.rejected,
        feedback=redo.feedback,
        faulty=last.writing.message[:600] if last.writing else "",
        faults=last.faults,
    )
