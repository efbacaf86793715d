"""Gathers the business's data that the reply may rest on, and sets the writer's task."""

from datetime import timedelta

from langgraph.runtime import Runtime

from regulars.agent.context import USER_API, Context
from regulars.agent.state import Plan, State
from regulars.domain.customers import Order
from regulars.domain.errors import ServiceError
from regulars.domain.guardrail import Source, states_price
from regulars.domain.learning import is_supported
from regulars.domain.messages import Mark
from regulars.domain.money import printed
from regulars.domain.words import words

MOST_DETAILS = 6
_BOOKING_LASTS = timedelta(days=30)  # After this, a customer who books again hears the price again.


def look_up(state: State, runtime: Runtime[Context]) -> State:
    context, plan = runtime.context, state["plan"]
    business = context.business
    if plan.task == "birthday":
        offer = business.birthday.offer
        return {
            "plan": plan.but(sources=(Source(subject="Birthday offer", text=offer),) if offer else ()).adding(offer)
        }
    reading = state["reading"]
    codes = [code for code in dict.fromkeys(reading.model.details) if code in business.details][:MOST_DETAILS]
    sources = tuple(Source(subject=business.public_title(code), text=business.details[code].text) for code in codes)
    plan = plan.but(details=tuple(codes), sources=sources)
    if sources:
        quoted = (f"{source.subject}: {source.text}" for source in sources)
        plan = plan.but(task="reply", plain="\n".join([*quoted, plan.plain]).strip())

    action = business.route(plan.proposal.route).action
    if action == "orders":
        plan = _with_orders(plan, state, context)
    if business.booking.link:
        plan = _with_booking(plan, state, context, wanted=action == "book")
    if action == "close" and not plan.task:
        plan = plan.but(task="close", plain=business.say(business.texts.closing))
    elif not (plan.task or plan.plain or plan.after or plan.ask):
        plan = _without_data(plan, state, context)
    if plan.task and reading.model.search and context.services.web_search:
        try:
            plan = plan.but(web=tuple(context.services.web_search.search(reading.model.search, meter=context.meter)))
        except ServiceError as error:
            context.troubles.append(str(error))
    return {"plan": plan}


def _without_data(plan: Plan, state: State, context: Context) -> Plan:
    texts, say, reading = context.business.texts, context.business.say, state["reading"]
    if reading.failed:
        return plan.apologising(context.business).proposing(route="apology")
    is_chat = plan.proposal.route == "chat" or context.business.route(plan.proposal.route).action != "answer"
    if is_chat and not plan.by_code:
        return plan.but(task="reply", plain="" if plan.before or state["learning"].added else say(texts.hello))
    return plan.but(task="reply", plain=say(texts.no_answer), lacks_answer=True)


def _with_orders(plan: Plan, state: State, context: Context) -> Plan:
    texts, say = context.business.texts, context.business.say
    if USER_API in context.down:
        return plan.apologising(context.business)
    orders = state["person"].customer.orders
    named = [order for order in orders if words(order.id) and set(words(order.id)) <= set(words(context.said))]
    shown = (named or orders)[:3]
    if not shown:
        return plan.but(lacks_answer=True).adding(say(texts.no_orders))
    lines = [
        f"{say(texts.order, id=order.id, status=order.status or '?')} {order.tracking_url}".strip() for order in shown
    ]
    sources = (*plan.sources, *(Source(subject=f"Order {order.id}", text=_about(order, context)) for order in shown))
    return plan.but(task="reply", sources=sources, plain="\n".join([*lines, plan.plain]).strip())


def _about(order: Order, context: Context) -> str:
    currency, locale = context.business.currency, context.business.locale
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


def _with_booking(plan: Plan, state: State, context: Context, *, wanted: bool) -> Plan:
    """The link goes out once the price has been sent and every slot is known; then again only on request."""
    booking, texts, say = context.business.booking, context.business.texts, context.business.say
    model, short_term = state["reading"].model, plan.proposal.short_term
    seen = "\n".join(
        [*(message.in_full for message in state["memories"].history if message.direction == "in"), context.burst]
    )
    told = {s.name: s.value[:100] for s in model.slots if s.name in booking.slots and is_supported(s.value, seen)}
    slots = short_term.slots | told
    plan = plan.remembering(slots=slots)
    if not (wanted or model.resend_link or (short_term.wants_booking and told)) or plan.ask:
        return plan

    def was_sent(mark: Mark) -> bool:
        at = context.conversation.marks.get(mark)
        return at is not None and context.now < at + _BOOKING_LASTS

    plan = plan.proposing(route=plan.proposal.route if wanted else "booking").remembering(wants_booking=True)
    ask = next((slot.ask for name, slot in booking.slots.items() if name not in slots), "")
    if was_sent("link") and not model.resend_link:
        plain = f"{plan.plain}\n{say(texts.link_sent_before)}".strip()
        return plan.but(task="link_sent", plain=plain).remembering(wants_booking=False)
    if not was_sent("link") and booking.needs_pricing and not was_sent("pricing"):
        if any(states_price(source.text) for source in plan.sources):
            return plan.but(task="price_first", ask=ask or say(texts.offer_booking))
        return plan.but(task="ask_service", ask=say(texts.ask_service))
    if ask and not was_sent("link"):
        return plan.but(task="reply", ask=ask)
    plan = plan.but(task="link").adding(say(texts.booking_link, link=booking.link))
    return plan.proposing(marks=("link",)).remembering(wants_booking=False)
