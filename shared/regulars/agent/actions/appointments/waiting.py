"""The customer's side of the waiting list."""

from regulars.agent.actions.appointments.agreeing import terms_of
from regulars.agent.actions.appointments.desk import Desk, finished, stating
from regulars.agent.actions.appointments.form import Entry
from regulars.agent.plan import Plan
from regulars.domain.dates import When
from regulars.domain.diary import (
    MOST_WAITS,
    DeclineOffer,
    JoinWaitingList,
    LeaveWaitingList,
    Quote,
    Reason,
    appointment_id,
    quote_of,
)
from regulars.domain.diary.choosing import why_none
from regulars.domain.diary.requests import Request, Slot


def can_be_met(request: Request, quote: Quote, desk: Desk) -> list[When]:
    """Their wishes that a cancellation could meet, as far as they have room on the list."""
    staff, whens = request.staff or None, request.whens or (When(),)
    possible = [when for when in whens if why_none(desk.rules, quote, [when], staff) is Reason.TAKEN]
    return possible[: max(MOST_WAITS - len(desk.waits), 0)]


def join(plan: Plan, request: Request, quote: Quote, desk: Desk) -> Plan:
    context, plan = desk.context, finished(plan)
    for when in can_be_met(request, quote, desk):
        entry_id = appointment_id(context.lease.key, "wait", context.received.last.id, when.model_dump_json())
        edit = JoinWaitingList(id=entry_id, items=quote.items, staff=request.staff or None, when=when)
        what = desk.wait_words(edit.items, edit.staff, when)
        plan = stating(plan, desk.say(desk.business.texts.waiting_joined, what=what), edit)
    return plan


def leave(plan: Plan, entry: Entry, desk: Desk) -> Plan:
    texts, waits = desk.business.texts, desk.waits
    for wait in [waits[entry.which]] if entry.which in waits else waits.values():
        line = desk.say(texts.waiting_left, what=desk.wait_words(wait.items, wait.staff, wait.when))
        plan = stating(plan, line, LeaveWaitingList(id=wait.id))
    return plan if waits else plan.adding(desk.say(texts.not_waiting))


def decline(plan: Plan, entry: Entry, desk: Desk) -> Plan:
    wait = desk.wait_with_offer(entry.which)
    if wait is None:
        return plan.adding(desk.say(desk.business.texts.no_time_held))
    plan = finished(plan) if desk.request and desk.request.hold else plan
    return stating(plan, desk.say(desk.business.texts.offer_declined), DeclineOffer(id=wait.id))


def accepted(entry: Entry, desk: Desk) -> tuple[Request, str] | None:
    """The held time as a request, and the terms on which it was offered."""
    wait = desk.wait_with_offer(entry.which)
    if not (wait and wait.offer):
        return None
    slot = Slot(start=wait.offer.start, staff=wait.offer.staff)
    request = Request(
        hold=wait.offer.id,
        services=tuple(item.service for item in wait.items),
        options={item.service: item.option for item in wait.items if item.option},
        staff=wait.staff,
        chosen=slot,
        touched_at=desk.context.now,
    )
    return request, terms_of(request, quote_of(desk.business, wait.items), slot, None)
