"""Says where the customer's own orders are."""

from regulars.agent.actions.base import Action, Routing, Stage
from regulars.agent.outages import USER_API
from regulars.agent.plan import Plan
from regulars.agent.situation import Situation
from regulars.domain.business import Business
from regulars.domain.customers import Order
from regulars.domain.guardrail import Source
from regulars.domain.money import printed
from regulars.domain.words import words

_MOST_SHOWN = 3


def look_up_orders(plan: Plan, situation: Situation, routing: Routing) -> Plan:
    if routing.action is not ACTION:
        return plan
    business, orders = situation.business, situation.person.customer.orders
    if USER_API in situation.context.outages.down:
        return plan.apologising(business)
    said = set(words(situation.burst.words))
    named = [order for order in orders if words(order.id) and set(words(order.id)) <= said]
    shown = (named or orders)[:_MOST_SHOWN]
    if not shown:
        return plan.replace(lacks_answer=True).adding(business.say(business.texts.no_orders))
    sources = tuple(Source(subject=f"Order {order.id}", text=_about(order, business)) for order in shown)
    return plan.replace(other_sources=sources, plain_lines=tuple(_status(order, business) for order in shown)).writing()


def _status(order: Order, business: Business) -> str:
    return f"{business.say(business.texts.order, id=order.id, status=order.status or '?')} {order.tracking_url}".strip()


def _about(order: Order, business: Business) -> str:
    currency, locale = business.currency, business.locale
    items = [
        f"{item.quantity} x {item.name}" + (f" at {printed(item.price, currency, locale)}" if item.price else "")
        for item in order.items[:8]
    ]
    parts = {
        "Status": order.status,
        "Placed": order.placed_on,
        "Items": "; ".join(items),
        "Total": printed(order.total, currency, locale) if order.total is not None else "",
        "Tracking": order.tracking_url,
    }
    return ". ".join(f"{name}: {value}" for name, value in parts.items() if value)


ACTION = Action("orders", {Stage.ROUTE: look_up_orders}, needs_data=True, is_about_purchases=True)
