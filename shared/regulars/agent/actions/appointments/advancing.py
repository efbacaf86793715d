"""Takes a request as far as it can go: to the next question, to times on offer, to a summary, or into the diary."""

from regulars.agent.actions.appointments import agreeing, needs, offering, waiting
from regulars.agent.actions.appointments.desk import Desk, asking, finished, to_the_owner
from regulars.agent.actions.appointments.scene import in_words
from regulars.agent.plan import Plan
from regulars.domain.dates import When
from regulars.domain.diary import Appointment, Quote, quote_of, staff_for, why_too_late
from regulars.domain.diary.requests import Request, Slot

_MOST_SERVICES_NAMED = 12


def advance(plan: Plan, request: Request, desk: Desk, agreed: str = "") -> Plan:
    if request.purpose in ("book", "wait"):
        return _arrange(plan, request, desk, agreed)
    texts, old = desk.business.texts, desk.appointment(request)
    if not desk.upcoming:
        return finished(plan).adding(desk.say(texts.no_appointments))
    if old is None:
        lines = [f"{number}. {desk.appointment_words(each)}" for number, each in enumerate(desk.upcoming.values(), 1)]
        plan = plan.adding("\n".join((desk.say(texts.your_appointments), *lines)))
        return asking(plan, request, desk.say(texts.record_which))
    if why_too_late(desk.business, old, desk.context.now):
        hours = desk.business.diary.cancel_hours
        rule = desk.say(texts.too_late, hours=f"{hours:g}") if hours else desk.say(texts.time_passed)
        stands = desk.say(texts.still_booked, what=desk.appointment_words(old))
        return to_the_owner(plan, desk, f"Too late for them to do alone: {in_words(request, desk)}", rule, stands)
    if request.purpose == "cancel":
        return agreeing.settle_cancelling(plan, request, old, desk, agreed)
    return _arrange(plan, request, desk, agreed)


def _arrange(plan: Plan, request: Request, desk: Desk, agreed: str) -> Plan:
    business, texts = desk.business, desk.business.texts
    if not (items := needs.items_of(request, desk)):
        return _ask_what(plan, request, desk)
    quote = quote_of(business, items)
    able = staff_for(business, quote)
    if not able:
        return _one_by_one(plan, request, desk)
    if request.staff and request.staff not in able:
        if person := business.staff.get(request.staff):
            plan = plan.adding(desk.say(texts.not_their_service, person=person.name))
        request = request.replace(staff="")
    if request.is_unclear:
        return asking(plan, request, desk.say(texts.ask_when))
    if request.purpose == "wait":
        if waiting.can_be_met(request, quote, desk) and not offering.has_free_time(request, quote, desk):
            return waiting.join(plan, request, quote, desk)
        request = request.replace(purpose="book")
    return _find_time(plan, request, quote, desk, agreed)


def _ask_what(plan: Plan, request: Request, desk: Desk) -> Plan:
    business, texts, codes = desk.business, desk.business.texts, needs.services_of(request, desk)
    days = [day for when in request.whens for day in when.days]
    if days and not any(map(business.hours.on, days)):
        plan, request = plan.adding(offering.why_closed(request, desk)), request.at()
    if not codes:
        names = [business.translated(service.name) for service in business.services.values()]
        listed = ", ".join(names[:_MOST_SERVICES_NAMED]) + ("…" if len(names) > _MOST_SERVICES_NAMED else "")
        return asking(plan, request, desk.say(texts.which_service, services=listed))
    service = next(business.services[code] for code in codes if needs.option_of(code, request, desk) is None)
    options = business.listing((option.name for option in service.options.values()), "or")
    ask = business.translated(service.option_ask) or desk.say(texts.which_option, service=service.name, options=options)
    return asking(plan, request, ask)


def _one_by_one(plan: Plan, request: Request, desk: Desk) -> Plan:
    """Nobody does them all, so as many as one person can do come first, and the rest become a request of their own."""
    codes = needs.services_of(request, desk)
    shares = [[code for code in codes if person.does(code)] for person in desk.business.staff.values()]
    first = max((share for share in shares if codes[:1] == share[:1]), key=len, default=[])
    if not first or request.appointment:
        if first and (old := desk.appointment(request)):
            return _beside(plan, request, old, desk)
        return to_the_owner(plan, desk, f"Nobody on the staff does this: {in_words(request, desk)}")
    rest = request.at().replace(services=tuple(code for code in codes if code not in first), staff=None)
    plan = plan.adding(desk.say(desk.business.texts.one_by_one))
    plan = plan.remembering(requests_to_come=(rest, *plan.proposal.short_term.requests_to_come))
    return _arrange(plan, request.replace(services=tuple(first)), desk, "")


def _beside(plan: Plan, request: Request, old: Appointment, desk: Desk) -> Plan:
    """What they add to an appointment needs another person, so it is booked after it."""
    added = tuple(code for code in request.services if code not in {item.service for item in old.items})
    extra = request.at().replace(purpose="book", appointment="", services=added, staff=None)
    plan = plan.adding(desk.say(desk.business.texts.one_by_one))
    return _arrange(plan, extra.at(moment_of(Slot(start=old.end, staff=""), desk)), desk, "")


def _find_time(plan: Plan, request: Request, quote: Quote, desk: Desk, agreed: str) -> Plan:
    old, chosen = desk.appointment(request), request.chosen
    if old and not (chosen or request.whens or request.offered):
        is_changed = quote.items != old.items or request.staff not in (None, "", old.staff)
        request = request.at(moment_of(old, desk)) if is_changed else request
    start = chosen.start if chosen else offering.one_moment(request, desk)
    if start is None:
        return offering.offer(plan, request, quote, desk)
    if same := _already_booked(Slot(start=start, staff=""), request, quote, desk):
        return finished(plan).adding(desk.say(desk.business.texts.still_booked, what=desk.appointment_words(same)))
    if slot := offering.free_slot(start, request, quote, desk):
        return _before_the_summary(plan, request.replace(chosen=slot), quote, slot, desk, agreed)
    if chosen is None:
        return offering.offer(plan, request, quote, desk)
    was_lost = _was_shown(chosen, quote, desk)
    return offering.offer(plan, request.at(moment_of(chosen, desk)), quote, desk, was_lost=was_lost)


def _was_shown(slot: Slot, quote: Quote, desk: Desk) -> bool:
    before = desk.request
    return (
        before is not None and slot in (before.chosen, *before.offered) and needs.items_of(before, desk) == quote.items
    )


def _already_booked(slot: Slot, request: Request, quote: Quote, desk: Desk) -> Appointment | None:
    at_that_time = (each for each in desk.upcoming.values() if each.start == slot.start and each.items == quote.items)
    same = (
        each for each in at_that_time if request.is_for_same_person(each) and request.staff in (None, "", each.staff)
    )
    return next(same, None)


def _before_the_summary(plan: Plan, request: Request, quote: Quote, slot: Slot, desk: Desk, agreed: str) -> Plan:
    """A service's own question is put once. Without an answer the booking goes on."""
    old = desk.appointment(request)
    questions = {} if old and old.items == quote.items else needs.questions_of(request, desk)
    settled = {*needs.answers_of(request, desk), *request.asked}
    if (name := next((name for name in questions if name not in settled), None)) and not plan.ask:
        return asking(plan, request.replace(asked=(*request.asked, name)), desk.business.translated(questions[name]))
    return agreeing.settle_time(plan, request, quote, slot, desk, agreed)


def moment_of(slot: Slot | Appointment, desk: Desk) -> When:
    local = slot.start.astimezone(desk.zone)
    return When(days=(local.date(),), exact=local.time())
