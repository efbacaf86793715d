"""Brings the owner in: for the whole conversation, or for one question that the business's data does not answer."""

from regulars.agent.actions.base import Action, Routing, Stage
from regulars.agent.plan import Plan
from regulars.agent.situation import Situation


def hand_off(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    if routing.action is not ACTION:
        return plan
    business = situation.business
    plan = plan.replace(ask="").remembering(question=None).adding(business.say(business.texts.handed_off))
    return plan.ending(status="handed_off", need="hand_off")


def ask_the_owner(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    """Their answer to "would you like me to ask?"."""
    reading, business = situation.reading, situation.business
    question = situation.open_question("ask_owner")
    if not question or not (reading.bare or reading.model.answer != "none"):
        return plan
    if reading.says_yes:
        asked = "\n".join(message.in_full for message in situation.memories.history if message.id in question.ids)
        plan = plan.proposing(need="question", question=asked[:500]).adding(business.say(business.texts.asked_owner))
    if routing.wants_more:
        return plan
    return plan.replace(after=plan.after or (business.say(business.texts.not_asking),)).ending(route="ask_owner")


ACTION = Action(
    "hand_off",
    {Stage.OPEN_QUESTION: ask_the_owner, Stage.TAKE_OVER: hand_off},
    questions={"ask_owner": "should we ask the owner?"},
    needs_data=True,
)
