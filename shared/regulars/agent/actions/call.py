"""Tells the owner that the customer wants a phone call."""

from regulars.agent.actions.base import Action, Routing, Stage
from regulars.agent.plan import Plan
from regulars.agent.situation import Situation


def request_call(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    if routing.action is not ACTION:
        return plan
    business = situation.business
    return plan.proposing(need="call").adding(business.say(business.texts.call_requested))


ACTION = Action("call", {Stage.ROUTE: request_call})
