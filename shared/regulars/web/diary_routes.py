"""The diary's JSON routes."""

import secrets
from datetime import date

from regulars.adapters.store.conversations import Stored
from regulars.adapters.store.diary import Visit
from regulars.adapters.store.layout import key_of
from regulars.agent.availability import availability
from regulars.app.diary.editing import edit_appointment
from regulars.domain import diary
from regulars.domain.business import Business
from regulars.domain.diary import Appointment, Book, Cancel, DiaryRefusal, Move, Quote, Reason, Span
from regulars.domain.errors import BadInput, NotFound, Unavailable
from regulars.domain.hours import read_date
from regulars.web.diary_shapes import AppointmentView, FreeTimeView, NewAppointment, NewStart
from regulars.web.http import Request, Response, json_response
from regulars.web.json_routes import page, route
from regulars.web.shapes import Page

_PASSING = (Reason.CALENDAR_UNREAD, Reason.BEING_LINKED)


@route("GET", "/availability", Page[FreeTimeView], query=("service", "date", "staff", "option", "cursor", "limit"))
def get_availability(request: Request) -> Response:
    """A day's free times for these services, earliest first."""
    app, business, query = request.app, _business(request), request.query
    quote = _quote(business, query.get("service", ""), query.get("option"))
    day, staff = _day(request), _staff(business, query.get("staff"))
    found = availability(app, business, quote, day, day, now=app.now(), staff=staff)
    if found.unread:
        whose = f" ({', '.join(found.unread)})" if any(found.unread) else ""
        raise Unavailable("diary", f"{Reason.CALENDAR_UNREAD}{whose}, so the free times are not known")
    return page(request, found.times, lambda free: FreeTimeView.of(free, app.settings.timezone))


@route("POST", "/appointments", AppointmentView, body=NewAppointment, statuses=(201,))
def post_appointment(request: Request) -> Response:
    """Book a time. The same `message_id` books once."""
    business, new = _business(request), request.body(NewAppointment)
    items, staff = _quote(business, new.service, new.option).items, _staff(business, new.staff)
    customer = request.app.store.conversations.find_or_start(new.user_id)
    # The id that was given still leads to them after a link, so a retry makes the same appointment id.
    key = key_of(new.user_id) if new.user_id in customer.conversation.ids else customer.key
    appointment_id = diary.appointment_id(key, "api", new.message_id or secrets.token_hex())
    book = Book(id=appointment_id, items=items, start=new.start, staff=staff, note=new.note)
    return json_response(_edited(request, customer, book), 201)


@route("GET", "/appointments", Page[AppointmentView], query=("date", "cursor", "limit"))
def get_appointments(request: Request) -> Response:
    """The appointments that start on a day and are not cancelled, earliest first."""
    _business(request)
    day = _day(request)
    span = Span.of_days(day, day, request.app.settings.timezone)
    visits = [visit for visit in request.app.store.diary.visits(span) if visit.appointment.start >= span.start]
    return page(request, visits, lambda visit: _view(request, visit.appointment, visit.customer))


@route("GET", "/appointments/{id}", AppointmentView)
def get_appointment(request: Request, appointment_id: str) -> Response:
    """One appointment, even if it is cancelled."""
    visit = _visit(request, appointment_id)
    return json_response(_view(request, visit.appointment, visit.customer))


@route("PATCH", "/appointments/{id}", AppointmentView, body=NewStart)
def move_appointment(request: Request, appointment_id: str) -> Response:
    """Move an appointment. It stays with the same member of staff, unless another is named."""
    business, new = _business(request), request.body(NewStart)
    move = Move(id=appointment_id, start=new.start, staff=_staff(business, new.staff))
    return json_response(_edited(request, _visit(request, appointment_id).customer, move))


@route("DELETE", "/appointments/{id}", AppointmentView)
def cancel_appointment(request: Request, appointment_id: str) -> Response:
    """Cancel an appointment."""
    return json_response(_edited(request, _visit(request, appointment_id).customer, Cancel(id=appointment_id)))


def _edited(request: Request, customer: Stored, edit: Book | Move | Cancel) -> AppointmentView:
    try:
        return _view(request, edit_appointment(request.app, customer, edit, by="api"), customer)
    except DiaryRefusal as refusal:
        if refusal.reason in _PASSING:
            raise Unavailable("diary", f"nothing was changed, because {refusal.reason}") from None
        raise


def _view(request: Request, appointment: Appointment, customer: Stored) -> AppointmentView:
    return AppointmentView.of(appointment, customer.conversation.id, request.app.settings.timezone)


def _business(request: Request) -> Business:
    business = request.app.store.shop.business()
    if not business.has_diary:
        raise NotFound("This business has no diary. Give it [hours] and [services] in its folder.")
    return business


def _visit(request: Request, appointment_id: str) -> Visit:
    if visit := request.app.store.diary.find(appointment_id):
        return visit
    _business(request)
    raise NotFound("There is no appointment with that id.")


def _day(request: Request) -> date:
    try:
        day = read_date(request.query.get("date", ""))
    except ValueError:
        day = date.min
    if not 1970 < day.year < 3000:
        raise BadInput("date: give a day, as in 2027-03-27.")
    return day


def _staff(business: Business, code: str | None) -> str | None:
    if code and code not in business.staff:
        advice = f"choose from {', '.join(business.staff)}" if business.staff else "there are none, so leave it out"
        raise BadInput(f"staff: {advice}.")
    return code or None


def _quote(business: Business, service: str | list[str], option: str | list[str] | None) -> Quote:
    codes, options = _codes(service), _codes(option or "")
    if len(options) == 1:
        with_options = [code for code in codes if code in business.services and business.services[code].options]
        options = [options[0] if code in with_options or not with_options else "" for code in codes]
    if len(options) != len(codes):
        raise BadInput("option: give one for all the services, or one for each.")
    items = [
        diary.item_for(business, code, chosen) if chosen else diary.item_with_option_open(business, code)
        for code, chosen in zip(codes, options, strict=True)
    ]
    return diary.quote_of(business, items)


def _codes(given: str | list[str]) -> list[str]:
    return [code.strip() for code in (given.split(",") if isinstance(given, str) else given)]
