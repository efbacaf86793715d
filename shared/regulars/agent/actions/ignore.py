"""Leaves spam and private talk unanswered, unless code has something to say of it."""

from regulars.agent.acknowledgements import code_has_a_say
from regulars.agent.actions.base import Action, Routing, Stage
from regulars.agent.plan import Plan
from regulars.agent.situation import Situation


def stay_silent(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    if routing.action is not ACTION or code_has_a_say(plan, situation):
        return plan
    return plan.ending(status="ignored", reason=plan.route)


ACTION = Action("ignore", {Stage.ROUTE: stay_silent})
