"""Who hears of a change to an appointment: the customer if it was not theirs, and the outside dashboard."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from regulars.adapters.store.conversations import Change
from regulars.app.app import App
from regulars.app.delivery.outbox import EventType, publish
from regulars.app.diary.telling import addressee, news_id, tell
from regulars.domain.diary import Appointment
from regulars.domain.diary.wording import appointment_in_words, when_in_words
from regulars.domain.messages import News

if TYPE_CHECKING:
    from regulars.app.diary.follow_ups import Edited

_Kind = Literal["booked", "moved", "cancelled"]
_EVENTS: dict[_Kind, EventType] = {
    "booked": "appointment.booked",
    "moved": "appointment.moved",
    "cancelled": "appointment.cancelled",
}


@dataclass(frozen=True)
class Notice:
    status: Literal["queued", "unreachable", "none"]
    """Queued includes sent. There is none for a past appointment, an import or a customer's own change."""
    channel: str = ""
    reason: str = ""
    """Why they cannot be reached, in words for the owner."""


def notice_of(app: App, appointment: Appointment) -> Notice:
    """What became of the notice of its latest change. Give it what `edit_appointment` gave."""
    message = app.store.people.message(appointment.customer, news_id(_news(appointment)))
    if message is None:
        return Notice("none")
    if message.status in ("cancelled", "failed"):
        return Notice("unreachable", reason=message.reason)
    return Notice("queued", message.channel)


def tell_customer(app: App, change: Change, edited: "Edited") -> None:
    before, after, zone = edited.before or edited.after, edited.after, app.settings.timezone
    matters_until = max(before.end, after.end)
    if not (edited.tell and edited.by in ("owner", "api") and edited.is_new_version and change.now < matters_until):
        return
    to, news = addressee(app, change.conversation, edited.business, change.now), _news(after)
    business, texts = to.business, to.business.texts
    line = {"booked": texts.notice_booked, "moved": texts.notice_moved, "cancelled": texts.notice_cancelled}[news.kind]
    was = when_in_words(before.start, zone, business)
    text = business.say(line, appointment=appointment_in_words(after, zone, business), was=was)
    starts = [each.start for each in (before, after) if each.start > change.now]
    message = tell(app, change, to, news, text, not_after=matters_until)
    if to.asleep_until and to.asleep_until >= min(starts, default=change.now):  # By morning they would have set out.
        change.put(change.rows.message(message.replace(approved=True)))


def tell_dashboard(app: App, change: Change, edited: "Edited") -> None:
    before, after, zone = edited.before or edited.after, edited.after, app.settings.timezone
    kinds = [_EVENTS[_kind(after)]] if edited.is_new_version else []
    if after.late_minutes not in (0, before.late_minutes):
        kinds.append("appointment.late")
    if after.confirmed and not before.confirmed:
        kinds.append("appointment.confirmed")
    data = after.model_dump(mode="json", include={"id", "staff", "status", "late_minutes"}) | {
        "services": [item.service for item in after.items],
        "start": after.start.astimezone(zone).isoformat(),
        "end": after.end.astimezone(zone).isoformat(),
        "by": edited.by,
    }
    for kind in kinds if edited.by != "import" else ():
        publish(app, change, kind, f"{after.id} {after.version} {after.late_minutes}", data)


def _kind(appointment: Appointment) -> _Kind:
    if appointment.status == "cancelled":
        return "cancelled"
    return "booked" if appointment.version == 1 else "moved"


def _news(appointment: Appointment) -> News:
    return News(kind=_kind(appointment), appointment=appointment.id, version=appointment.version)
