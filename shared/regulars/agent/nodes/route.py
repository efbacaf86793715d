"""Decides what kind of turn this is. What code has read outranks what the model proposes."""

import re
from collections.abc import Iterable
from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command

from regulars.agent import privacy
from regulars.agent.context import Context
from regulars.agent.nodes.media import UNREAD
from regulars.agent.nodes.persist import lifts_allergy
from regulars.agent.restrictions import has_restrictions
from regulars.agent.state import Plan, Proposal, Reading, State
from regulars.domain.facts import RESTRICTIONS, UNNAMED, Fact, active, bans
from regulars.domain.learning import MAX_FACTS, Learning
from regulars.domain.short_term import Question

Next = Literal["keep_records", "fetch_candidates", "look_up", "guardrail"]


def route(state: State, runtime: Runtime[Context]) -> Command[Next]:
    context, short_term, reading = runtime.context, state["memories"].short_term, state["reading"]
    model = reading.model
    short_term = short_term.but(question=None, language=model.language or short_term.language)
    context.business = context.business.in_language(short_term.language)
    plan = Plan(proposal=Proposal(route=model.route, short_term=short_term, data_requests=reading.data_requests))
    if quiet := _without_words(plan, state, context):
        return Command(goto="guardrail", update=State(plan=quiet))
    plan = privacy.with_requests(_acknowledge(plan, state, context), reading, context)
    if privacy.asks_nothing_else(reading, context):
        return Command(goto="guardrail", update=State(plan=_only_confirming(plan, reading)))
    goto, plan = _answered(plan, state, context) or _routed(plan, state, context)
    return Command(goto=goto, update=State(plan=plan))


def _only_confirming(plan: Plan, reading: Reading) -> Plan:
    if not (plan.before or plan.ask):
        return plan.proposing(route="consent", status="ignored", reason=privacy.ALREADY_CONFIRMED)
    return plan.proposing(route="consent" if reading.stops_outreach else "privacy")


def _without_words(plan: Plan, state: State, context: Context) -> Plan | None:
    """The turns that need no understanding: silence, STOP and START, and a message with nothing to read."""
    texts, say, last = context.business.texts, context.business.say, context.messages[-1]
    if context.silence:
        if context.listens and (confirming := privacy.with_requests(plan, state["reading"], context)).before:
            return confirming.proposing(route="consent")
        return plan.proposing(route="", status="ignored", reason=context.silence)
    if last.trigger == "consent":
        if last.consent in ("", privacy.last_confirmed(context.conversation)):
            return plan.proposing(route="consent", status="ignored", reason=privacy.ALREADY_CONFIRMED)
        text = {"stop": texts.stopped, "start": texts.started, "no_marketing": texts.offers_stopped}[last.consent]
        return plan.proposing(route="consent", marks=(last.consent,)).adding(say(text))
    if context.said:
        return None
    attachments = [attachment for message in context.messages for attachment in message.attachments]
    if not attachments:
        return plan.proposing(route="acknowledgement", status="ignored", reason="nothing to answer")
    is_unread = all(seen.endswith(UNREAD) for message in context.messages for seen in message.seen)
    if is_unread and all(attachment.kind not in ("post", "reel", "ad", "story_mention") for attachment in attachments):
        plan = plan.proposing(route="unreadable")
        ours = [message.text for message in state["memories"].history if message.direction == "out"]
        if ours and say(texts.cannot_open) in ours[-1]:
            return plan.proposing(status="ignored", reason="already said that it cannot be opened")
        return plan.adding(say(texts.cannot_open))
    return None


def _acknowledge(plan: Plan, state: State, context: Context) -> Plan:
    """Code says what was stored about allergies, since only code knows."""
    learning, texts, say = state["learning"], context.business.texts, context.business.say
    stated = [fact for fact in active((*learning.added, *learning.repeated), "allergy") if fact.value != UNNAMED]
    lines = [say(texts.draft_expired)] if state["memories"].draft_expired else []
    for who in dict.fromkeys(fact.subject for fact in stated):
        allergens = context.business.listing(fact.value for fact in stated if fact.subject == who)
        lines.append(say(texts.their_allergy_saved if who else texts.allergy_saved, allergens=allergens, who=who))
    lines += _about_diets(learning, context)
    if forgotten := [fact for fact in learning.forgotten if fact.kind != "diet"]:
        lines.append(say(texts.forgotten, things=_summary(forgotten)))
    if learning.full:
        lines.append(say(texts.not_remembered, why=f"I can keep {MAX_FACTS} things, so ask me to forget some first"))
    plan = plan.but(before=tuple(lines))
    if doubted := [fact for fact in learning.to_lift if fact not in stated]:
        # The same allergy may be on file twice: from the profile, and from their own words.
        same = {(fact.value, fact.subject) for fact in doubted}
        ids = tuple(fact.id for fact in active(learning.facts, "allergy") if (fact.value, fact.subject) in same)
        plan = plan.remembering(question=Question(kind="lift", ids=ids))
        return plan.but(ask=say(texts.confirm_lift, allergens=_allergies(doubted, context)))
    if learning.in_doubt:
        question = Question(kind="is_allergy", ids=tuple(fact.id for fact in learning.in_doubt))
        return plan.but(ask=say(texts.confirm_allergy)).remembering(question=question)
    is_unnamed = state["reading"].statements.unclear or any(fact.value == UNNAMED for fact in learning.added)
    is_unclear = is_unnamed and not stated and not _is_known_allergy(state, context)
    is_shopping = context.business.route(plan.proposal.route).action == "recommend"
    if is_unclear or (is_shopping and UNNAMED in bans(learning.facts)):
        return plan.but(ask=say(texts.allergy_unclear)).remembering(question=Question(kind="allergy"))
    return plan


def _about_diets(learning: Learning, context: Context) -> list[str]:
    business, lines = context.business, []
    if lifted := [fact.value for fact in learning.forgotten if fact.kind == "diet"]:
        lines.append(business.say(business.texts.diet_lifted, diets=business.listing(lifted)))
    stated = active((*learning.added, *learning.repeated), "diet")
    for who in dict.fromkeys(fact.subject for fact in stated):
        diets = business.listing(fact.value for fact in stated if fact.subject == who)
        text = business.texts.their_diet_saved if who else business.texts.diet_saved
        lines.append(business.say(text, diets=diets, who=who))
    return lines


def _is_known_allergy(state: State, context: Context) -> bool:
    """Whether they speak of one on file, as in "with my allergy in mind", and not of another."""
    refers_back = re.search(r"\b(my|his|her|their|the) allerg", context.said, re.IGNORECASE)
    return bool(refers_back and active(state["learning"].facts, "allergy"))


def _answered(plan: Plan, state: State, context: Context) -> tuple[Next, Plan] | None:
    """A yes or no to the question that code asked last."""
    question, reading = state["memories"].short_term.question, state["reading"]
    texts, say = context.business.texts, context.business.say
    if question and question.kind in ("lift", "is_allergy") and reading.bare:
        lifted = [fact for fact in state["learning"].facts if fact.id in question.ids]
        is_lifted = lifts_allergy(question, context.said)
        text = say(texts.lifted, allergens=_allergies(lifted, context)) if is_lifted else say(texts.kept)
        return "guardrail", plan.proposing(route="memory").adding(text)
    if question and question.kind == "for_whom":
        if reading.for_self:
            return "fetch_candidates", plan.proposing(route="recommend")
        return ("guardrail", plan.proposing(route="chat").adding(say(texts.not_asking))) if reading.bare else None
    if question and question.kind == "ask_owner":
        if "yes" in (reading.bare, reading.model.answer):
            asked = "\n".join(m.in_full for m in state["memories"].history if m.id in question.ids)[:500]
            plan = plan.proposing(need="question", question=asked).adding(say(texts.asked_owner))
        elif reading.bare or reading.model.answer == "no":
            plan = plan.adding(say(texts.not_asking)) if reading.bare else plan
        else:
            return None
        action = context.business.route(reading.model.route).action
        if reading.bare or not (reading.model.details or action in ("recommend", "book", "orders", "hand_off")):
            return "guardrail", plan.but(after=plan.after or (say(texts.not_asking),)).proposing(route="ask_owner")
        return _routed(plan, state, context)
    return None


def _routed(plan: Plan, state: State, context: Context) -> tuple[Next, Plan]:
    reading, learning, short_term = state["reading"], state["learning"], state["memories"].short_term
    business, name = context.business, plan.proposal.route
    texts, say, action = business.texts, business.say, business.route(name).action
    statements = reading.statements
    # A bare "yes, go ahead" would pass any guardrail, so the model gets no words where they ask what they can have.
    asks_what_they_can_have = statements.asks_if_suitable and has_restrictions(state, context)
    if statements.asked or statements.diets_asked or asks_what_they_can_have:
        plan = plan.but(by_code=True)
    is_about_allergy = bool(plan.before or plan.ask or plan.by_code or statements.asks_allergens)
    if action == "hand_off":
        plan = plan.but(ask="").remembering(question=None).adding(say(texts.handed_off))
        return "guardrail", plan.proposing(status="handed_off", need="hand_off")
    asks_about_record = short_term.question and short_term.question.kind in ("which", "delete")
    if context.kinds and (short_term.draft or asks_about_record or reading.model.records or action == "records"):
        return "keep_records", plan
    if action == "ignore" and not is_about_allergy:
        return "guardrail", plan.proposing(status="ignored", reason=name)
    if action == "call":
        plan = plan.proposing(need="call").adding(say(texts.call_requested))
    if action == "memory" and not (is_about_allergy or learning.added):
        known = [f"• {fact.text}" for fact in active(learning.facts)]
        return "guardrail", plan.adding("\n".join([say(texts.known), *known]) if known else say(texts.nothing_known))
    return onward(plan, state, context), plan


def onward(plan: Plan, state: State, context: Context) -> Literal["fetch_candidates", "look_up"]:
    reading, action = state["reading"], context.business.route(plan.proposal.route).action
    if action == "recommend" or not context.shop.catalog_size:
        return "fetch_candidates" if action == "recommend" else "look_up"
    # "How much is the wool throw?" needs the catalog, whichever route the model gave it.
    is_pricing = plan.proposal.route == "pricing" and not reading.model.details
    named = context.catalog.named_in(context.said)
    is_asked_about = action == "answer" and (reading.model.product or (is_pricing and (named or reading.model.wants)))
    needs_care = plan.by_code or reading.statements.asks_allergens or (named and has_restrictions(state, context))
    return "fetch_candidates" if is_asked_about or (needs_care and action != "orders") else "look_up"


def _allergies(facts: Iterable[Fact], context: Context) -> str:
    return context.business.listing(f"{fact.value} ({fact.subject})" if fact.subject else fact.value for fact in facts)


def _summary(facts: Iterable[Fact]) -> str:
    return "; ".join(dict.fromkeys(fact.text.rstrip(".") for fact in facts))


def remembered(state: State, context: Context) -> str:
    """What code says of newly stored facts, when the model's words are not there to say it."""
    learning = state.get("learning")
    facts = (
        [fact for fact in (*learning.added, *learning.repeated) if fact.kind not in RESTRICTIONS] if learning else []
    )
    return context.business.say(context.business.texts.remembered, things=_summary(facts)) if facts else ""
