"""Ends a conversation with one friendly line."""

from regulars.agent.actions.base import Action, Routing, Stage
from regulars.agent.plan import Plan
from regulars.agent.situation import Situation


def sign_off(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    if routing.action is not ACTION or plan.task:
        return plan
    return plan.writing("close in one friendly line, with no question.", or_else="closing")


ACTION = Action("close", {Stage.SIGN_OFF: sign_off})
