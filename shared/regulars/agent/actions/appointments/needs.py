"""What must be known of a request. Whatever they have told us before, of the same person, is not asked again."""

from regulars.agent.actions.appointments.context import DiaryContext
from regulars.domain.diary import Appointment, BookedItem, item_for
from regulars.domain.diary.requests import Request


def services_of(request: Request, diary: DiaryContext) -> list[str]:
    listed = diary.business.services
    return list(listed) if len(listed) == 1 else [code for code in request.services if code in listed]


def option_of(code: str, request: Request, diary: DiaryContext) -> str | None:
    """Empty for a service that has none, and None while it is unknown."""
    listed = diary.business.services
    service = listed[code]
    if len(service.options) <= 1:
        return next(iter(service.options), "")
    told = [(code, request.options.get(code, "")), *request.options.items()]
    if appointment := diary.appointment(request):
        told += [(item.service, item.option) for item in appointment.items]
    if service.option_topic:  # Without a topic it is a choice for the day, such as half a head.
        told += [(item.service, item.option) for each in _earlier(request, diary) for item in each.items]
    sharing = {
        code,
        *(key for key, each in listed.items() if service.option_topic and each.option_topic == service.option_topic),
    }
    return next((option for of, option in told if of in sharing and option in service.options), None)


def items_of(request: Request, diary: DiaryContext) -> tuple[BookedItem, ...]:
    """Empty while a service or an option is unknown. A moved appointment keeps the prices that were agreed."""
    options = {code: option_of(code, request, diary) for code in services_of(request, diary)}
    appointment = diary.appointment(request)
    if appointment and (not request.services or options == {item.service: item.option for item in appointment.items}):
        return appointment.items
    if None in options.values():
        return ()
    return tuple(item_for(diary.business, code, option or "") for code, option in options.items())


def questions_of(request: Request, diary: DiaryContext) -> dict[str, str]:
    services = [diary.business.services[code] for code in services_of(request, diary)]
    return {name: question for service in services for name, question in service.questions.items()}


def answers_of(request: Request, diary: DiaryContext) -> dict[str, str]:
    known = {name: answer for each in reversed(_earlier(request, diary)) for name, answer in each.answers.items()}
    return {name: answer for name, answer in (known | request.answers).items() if name in questions_of(request, diary)}


def _earlier(request: Request, diary: DiaryContext) -> list[Appointment]:
    """The latest first."""
    theirs = filter(request.is_for_same_person, diary.context.appointments)
    return sorted(theirs, key=lambda each: each.created_at, reverse=True)
