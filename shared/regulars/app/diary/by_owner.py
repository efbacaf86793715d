"""What the owner does to other people's appointments, and whether those people hear of it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from regulars.adapters.store.conversations import Change, Erasing, Stored
from regulars.adapters.store.diary import Visit
from regulars.app.app import App
from regulars.app.diary.editing import apply_edit, edit_appointment
from regulars.app.diary.notices import notice_of
from regulars.domain.business import Business
from regulars.domain.diary import Book, Cancel, DiaryRefusal, Reason, Span
from regulars.domain.diary.stranding import newly_stranded
from regulars.domain.errors import NotFound

_FURTHEST = timedelta(days=3660)


@dataclass(frozen=True)
class Cancellations:
    told: list[Visit]
    """Cancelled, with a notice queued."""
    not_told: list[Visit]


def check_booking(app: App, business: Business, customer: Stored, edit: Book) -> None:
    """Raises whatever booking it would, and writes nothing."""
    change = Change(customer.conversation.model_copy(deep=True), app.store.conversations.rows(customer.key), app.now())
    apply_edit(app, change, business, edit, by="owner")


def cancel_shown(app: App, versions: Mapping[str, int]) -> Cancellations:
    """By id. One that has changed since it was shown is left alone. Doing this again cancels and sends nothing more."""
    done = Cancellations([], [])
    for appointment_id, version in versions.items():
        if visit := _cancelled(app, Cancel(id=appointment_id, version=version)):
            notice = notice_of(app, visit.appointment)
            if notice.status != "none":  # With none, they had cancelled it themselves.
                (done.told if notice.status == "queued" else done.not_told).append(visit)
    return done


def _cancelled(app: App, edit: Cancel) -> Visit | None:
    if (visit := app.store.diary.find(edit.id)) is None:
        return None
    try:
        with suppress(NotFound, Erasing):
            return Visit(edit_appointment(app, visit.customer, edit, by="owner"), visit.customer)
    except DiaryRefusal as refusal:
        if refusal.reason is not Reason.CHANGED:
            raise
    return None


def stranded_by(app: App, before: Business, after: Business) -> Iterable[tuple[Visit, list[str]]]:
    """Appointments to come that a change to the business does not provide for, each with why."""
    now, zone = app.now(), app.settings.timezone
    for visit in app.store.diary.visits(Span(now, now + _FURTHEST)):
        if visit.appointment.status == "booked" and (why := newly_stranded(before, after, visit.appointment, zone)):
            yield visit, why
