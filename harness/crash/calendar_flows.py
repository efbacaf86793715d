"""Appointments that are copied to outside calendars, crashed at every step."""

import json
from datetime import UTC, datetime

from harness.crash.flows import Flow
from harness.crash.promises import exactly
from harness.platforms.google_calendar import key_file
from regulars.adapters.store.layout import key_of
from regulars.app.diary.editing import edit_appointment
from regulars.domain.diary import Book, Cancel, Move, appointment_id, quote

_CALENDARS = json.dumps([{"google": "ana", "staff": "ana"}, {"google": "marcus", "staff": "marcus"}])
_KEPT, _DROPPED = (appointment_id(key_of("u1"), seed) for seed in ("kept", "dropped"))


def _saturday(hour):
    return datetime(2027, 3, 20, hour, tzinfo=UTC)


class _WithCalendars(Flow):
    business = "salon"

    @property
    def settings(self):
        google = {"google_service_account_key": key_file(), "google_base_url": "https://platforms.example"}
        return google | {"calendars": _CALENDARS}

    def prepare(self):
        vars(self.rig.app).pop("calendars", None)  # With its token and readings from the run before.
        self.ana, self.marcus = map(self.rig.platforms.google.share, ("ana", "marcus"))
        self.items = quote(self.rig.app.store.shop.business(), [("clipper_cut", "")]).items

    def book(self, booking_id, hour):
        self.edit(Book(id=booking_id, items=self.items, start=_saturday(hour), staff="ana", override=True))

    def edit(self, edit):
        app = self.rig.app
        self.rig.until_done(
            lambda: edit_appointment(app, app.store.conversations.find_or_start("u1"), edit, by="owner")
        )
        self.rig.drain()


class CalendarCopies(_WithCalendars):
    """Two bookings. One moves to another person's calendar, and the other is cancelled."""

    def act(self):
        self.book(_KEPT, 10)
        self.book(_DROPPED, 11)
        self.edit(Move(id=_KEPT, start=_saturday(14), staff="marcus", override=True))
        self.edit(Cancel(id=_DROPPED))

    def check(self):
        exactly([event["id"] for event in self.ana.shown], [], "stale copies")
        exactly([event["start"]["dateTime"] for event in self.marcus.shown], ["2027-03-20T14:00:00Z"], "copies")
        self.rig.wait(6 * 24 * 3600, sweeps=True)  # Its reminder is a job until then.


class CalendarErasure(_WithCalendars):
    def prepare(self):
        super().prepare()
        self.book(_KEPT, 10)
        assert self.ana.shown

    def act(self):
        rig = self.rig
        rig.invoke(lambda: self.world.call("DELETE", "/users/u1", drain=False))
        with rig.spoiling(None):
            if (stored := rig.app.store.conversations.find("u1")) and not stored.conversation.erasing:
                rig.request("DELETE", "/users/u1")
        rig.drain()

    def check(self):
        assert not self.ana.shown, "a copy outlived the erasure"
        assert "Clipper" not in json.dumps(self.ana.events), "its words outlived the erasure"


CALENDAR_FLOWS = (CalendarCopies, CalendarErasure)
