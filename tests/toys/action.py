"""Counts the stamps on a loyalty card. In the package it is `agent/actions/stamps.py`."""

from pydantic import BaseModel

from regulars.agent.actions.base import Action, Routing, Stage
from regulars.agent.plan import Plan
from regulars.agent.situation import Situation

FULL_CARD = 10


class Form(BaseModel):
    stamps: int = 0


def count_stamps(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    if routing.action is not ACTION:
        return plan
    return plan.adding(f"{FULL_CARD - situation.reading.form(Form).stamps} stamps to go.")


ACTION = Action(
    "stamps",
    {Stage.ROUTE: count_stamps},
    is_on=lambda setup: "loyalty" in setup.business.routes,
    form=Form,
    prompt="stamps: how many stamps they say that their card has.",
)
