"""Answers from the business's details, on any route, and makes small talk where nothing else has anything to say."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from regulars.agent.actions.base import Action, Routing, Stage
from regulars.agent.context import Context, Setup
from regulars.agent.plan import Plan
from regulars.agent.situation import Situation
from regulars.domain.allergens import Statements
from regulars.domain.errors import ServiceError
from regulars.domain.guardrail import Source
from regulars.domain.recall import rank

MOST_DETAILS = 6


class Form(BaseModel):
    details: list[str] = []
    search: str = ""


PROMPT = """
{% if "details" in fields %}
details: the code of every topic needed to answer it, and of an earlier topic that it continues.
{% for code, detail in business.details.items() %}
- {{ code }}: {{ business.public_title(code) }}{{ " (" ~ detail.about ~ ")" if detail.about }}
{% endfor %}
{% endif %}
{% if "search" in fields %}
search: a web query, only for an outside fact that the answer needs. Never our prices or policies, nor anything \
personal.
{% endif %}
"""


def look_up_details(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    business, asked = situation.business, situation.reading.form(Form).details
    codes = [code for code in dict.fromkeys(asked) if code in business.details][:MOST_DETAILS]
    details = {code: Source(subject=business.public_title(code), text=business.details[code].text) for code in codes}
    return plan.replace(details=details).writing() if details else plan


def fall_back(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    has_said_why_not = plan.if_nothing_fits is None
    if not (plan.task or plan.after or plan.ask or has_said_why_not):
        plan = _without_data(plan, situation, routing)
    return _search_the_web(plan, situation) if plan.task else plan


def _without_data(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    if situation.reading.failed:
        return plan.apologising(situation.business).proposing(route="apology")
    asks_about_the_business = routing.action is ACTION and plan.route != "chat"
    if asks_about_the_business or plan.by_code:
        return plan.writing(or_else="no_answer").replace(lacks_answer=True)
    return plan.writing(or_else=None if plan.before or situation.learning.added else "hello")


def _search_the_web(plan: Plan, situation: Situation) -> Plan:
    context, query = situation.context, situation.reading.form(Form).search
    if not (query and context.services.web_search):
        return plan
    try:
        return plan.replace(web=tuple(context.services.web_search.search(query, meter=context.meter)))
    except ServiceError as error:
        context.outages.faults.append(str(error))
        return plan


def _unused_fields(setup: Setup) -> list[str]:
    used = {"details": bool(setup.business.details), "search": setup.has_web_search}
    return [name for name, is_used in used.items() if not is_used]


def _topic_named(context: Context, words: str, statements: Statements) -> Mapping[str, Any]:
    business = context.business
    codes = list(business.details)
    topics = [f"{business.public_title(code)} {business.details[code].about}" for code in codes]
    named = [codes[index] for index in rank(words, topics)[:2]]
    return {"route": "operations", "details": named} if named else {}


ACTION = Action(
    "answer",
    {Stage.LOOK_UP: look_up_details, Stage.FALL_BACK: fall_back},
    form=Form,
    unused_fields=_unused_fields,
    prompt=PROMPT,
    guess=_topic_named,
    takes_product_questions=True,
)
