"""Reminders, notices and the waiting list."""

import io
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import httpx
import pytest

from regulars.app.customers.erase import erase
from regulars.app.customers.identity import link
from regulars.app.delivery import sending
from regulars.app.diary.editing import apply_edit, edit_block
from regulars.app.diary.notices import Notice, notice_of
from regulars.app.ops import backup
from regulars.app.owner import takeover
from regulars.app.owner.owner_actions import pause_everything
from regulars.app.waking import change_and_wake
from regulars.domain.business import Business
from regulars.domain.dates import When
from regulars.domain.diary import (
    AddBlock,
    Block,
    Book,
    Cancel,
    DeclineOffer,
    JoinWaitingList,
    LeaveWaitingList,
    Mark,
    Move,
    Reason,
    RemoveBlock,
    appointment_id,
)
from regulars.domain.diary.reminders import reminder_due, unanswered_news
from tests.flows.test_diary_store import SATURDAY, at, book, brows, do, refusal

ANA, BO, CY, DI = (f"sms:+1202555014{number}" for number in range(4))
ON_FILE = "id,name,email,phone\nmail,Mo,mo@example.com,\nboth,Pat Lee,pat@example.com,+12025550150\n"
BROWS = "Brow shape, Saturday 20 March at 09:00 with Priya"


@pytest.fixture
def shop(world):
    return world("salon", scripted=True, connected=True)


def until(shop, moment):
    shop.wait((moment - shop.app.now()).total_seconds(), sweeps=True)


def got(shop, user):
    shop.local.drain()
    return [sent.text for sent in shop.platforms.delivered if sent.to == user.partition(":")[2]]


def stored(shop, user):
    return shop.app.store.conversations.find_or_start(user)


def history(shop, user):
    return shop.app.store.people.latest(stored(shop, user).key, 20)


def edit(shop, user, change_of_list):
    app, business = shop.app, shop.app.store.shop.business()
    change_and_wake(app, stored(shop, user), lambda c: apply_edit(app, c, business, change_of_list, by="customer"))
    shop.wait(1)


def join(shop, user, staff=None, **when):
    wish = When(**{"days": (SATURDAY,)} | when)
    entry = appointment_id(stored(shop, user).key, "wait", str(wish))
    edit(shop, user, JoinWaitingList(id=entry, items=brows(shop).items, staff=staff, when=wish))
    return entry


def waits(shop, user):
    return shop.app.store.diary.waits_of(stored(shop, user).key)


def offered(shop, *users):
    shop.local.drain()
    return [user for user in users if any(wait.offer for wait in waits(shop, user))]


def test_the_reminder_keeps_its_wall_time_when_the_clocks_change():
    start, london = datetime(2027, 3, 28, 9, tzinfo=UTC), ZoneInfo("Europe/London")

    assert reminder_due(start, Business(name="Salon"), london) == datetime(2027, 3, 27, 10, tzinfo=UTC)


def test_one_reminder_goes_the_day_before_in_their_language_and_the_model_sees_it(shop):
    shop.dm("sms", ANA[4:], "Hola, buenas tardes", understood={"route": "chat", "language": "es"})
    appointment = book(shop, ANA, at(9))
    until(shop, at(9, 59, day=19))
    assert len(got(shop, ANA)) == 1

    until(shop, at(10, day=19))
    shop.wait(60)
    book(shop, BO, at(11), by="import")
    until(shop, at(17, day=19))

    (reminder,) = got(shop, ANA)[1:]
    assert all(word in reminder for word in ("recordatorio", "sábado", "«sí»"))
    assert got(shop, BO) == [], "it was booked after the moment"
    assert [news.appointment for news in unanswered_news(history(shop, ANA))] == [appointment.id]
    shop.dm("sms", ANA[4:], "Vale, allí estaré mañana")
    assert "Un recordatorio" in shop.model.prompts("understand")[-1]


def test_each_reminder_takes_a_channel_that_may_carry_it(shop):
    shop.import_customers(ON_FILE)
    shop.dm("instagram", "1", "Hello")
    shop.dm("sms", ANA[4:], "STOP")
    for hour, user in enumerate(("mail", "both", "instagram:1", "instagram:2", ANA), start=9):
        book(shop, user, at(hour), by="import")
    until(shop, at(9, day=19))
    shop.dm("instagram", "2", "Hello")
    shop.platforms.delivered.clear()

    until(shop, at(10, day=19))

    ways = {(sent.channel, sent.to) for sent in shop.platforms.delivered if "reminder" in sent.text}
    assert ways == {("resend_email", "mo@example.com"), ("sms", "+12025550150"), ("instagram", "2")}
    assert got(shop, "email:mo@example.com") == [f"A reminder from Juniper Hair & Beauty: {BROWS}."]
    assert shop.needs("instagram:1") == shop.needs(ANA) == ["not_reminded"]
    assert history(shop, ANA)[-1].reason == "they said STOP"


def test_outside_its_window_whatsapp_takes_the_template_at_the_time_that_is_set_by_then(shop):
    shop.dm("whatsapp", "US.4001", "Hello")
    book(shop, "whatsapp:US.4001", at(9))
    shop.configure(diary={"whatsapp_template": "appointment", "reminder_time": "09:00"})

    until(shop, at(9, day=19))

    template = shop.platforms.delivered[-1].body["template"]
    assert template["name"] == "appointment"
    assert BROWS in template["components"][0]["parameters"][1]["text"]


def test_a_changed_appointment_sends_no_stale_reminder_even_from_the_outbox(shop):
    moved, cancelled = book(shop, ANA, at(9)), book(shop, BO, at(10))
    do(shop, ANA, Move(id=moved.id, start=at(11, day=24)))
    host = httpx.URL(shop.platforms.base_url).host
    shop.hosts[host] = lambda request: httpx.Response(429, json={})
    until(shop, at(10, day=19))
    assert shop.conversation(BO).outbox
    del shop.hosts[host]

    do(shop, BO, Cancel(id=cancelled.id), by="owner")
    until(shop, at(11, day=19))

    assert ["cancelled" in text for text in got(shop, BO)] == [True]
    assert got(shop, ANA) == []
    until(shop, at(10, day=23))
    assert ["Wednesday 24 March at 11:00" in text for text in got(shop, ANA)] == [True]


def test_a_cancellation_between_the_last_checks_and_the_send_stops_the_reminder(shop, monkeypatch):
    mine, checks = book(shop, ANA, at(12)), sending.instead_of_sending

    def overtaken(*arguments):
        verdict = checks(*arguments)
        do(shop, ANA, Cancel(id=mine.id))
        return verdict

    monkeypatch.setattr(sending, "instead_of_sending", overtaken)
    until(shop, at(10, day=19))

    assert got(shop, ANA) == []
    assert history(shop, ANA)[-1].reason == "the diary has changed since"


def test_a_reminder_waits_out_pauses_and_the_night_unless_it_would_be_too_late(shop):
    for user, hour in ((ANA, 9), (BO, 15), (CY, 14)):
        book(shop, user, at(hour))
    takeover.pause(shop.app, stored(shop, CY))
    pause_everything(shop.app, paused=True)
    until(shop, at(10, day=19))
    pause_everything(shop.app, paused=False)
    until(shop, at(23, day=19))
    assert shop.platforms.delivered == []

    until(shop, at(9, 30))
    until(shop, at(13))

    assert [len(got(shop, user)) for user in (ANA, BO, CY)] == [0, 1, 0]
    assert shop.needs(CY) == ["not_reminded"]


def test_a_restore_leaves_a_reminder_that_may_have_left_to_the_owner(shop):
    book(shop, ANA, at(9))
    backup.export(shop.app, file := io.BytesIO())
    until(shop, at(10, day=19))

    assert backup.restore(shop.app, file, replace=True).waiting == 1
    shop.wait(60, sweeps=True)

    assert len(got(shop, ANA)) == 1


def test_the_owners_changes_are_told_once_and_the_caller_learns_whether_they_could_be(shop):
    first = book(shop, ANA, at(9), by="owner")
    assert notice_of(shop.app, book(shop, ANA, at(9), by="owner")) == Notice("queued", "sms")
    shop.local.drain()
    do(shop, ANA, Move(id=first.id, start=at(10)), by="api")
    do(shop, ANA, Mark(id=first.id, note="Window seat"), by="owner")

    booked, moved = got(shop, ANA)
    assert BROWS in booked
    assert "Saturday 20 March at 09:00. It is now: Brow shape, Saturday 20 March at 10:00" in moved
    assert notice_of(shop.app, book(shop, "walk-in", at(11), by="owner")).status == "unreachable"
    assert notice_of(shop.app, book(shop, BO, at(12), by="import")).status == "none"
    assert got(shop, BO) == shop.needs("walk-in") == []


def test_at_night_a_notice_waits_for_the_morning_unless_the_appointment_comes_first(shop):
    early, late = book(shop, ANA, at(7), by="import", override=True), book(shop, BO, at(15), by="import")
    until(shop, at(10, day=19))
    until(shop, at(23, day=19))
    shop.platforms.delivered.clear()

    do(shop, ANA, Cancel(id=early.id), by="owner")
    do(shop, BO, Cancel(id=late.id), by="owner")

    assert (len(got(shop, ANA)), len(got(shop, BO))) == (1, 0)
    until(shop, at(10))
    assert len(got(shop, BO)) == 1


def test_a_customers_own_changes_reach_the_dashboard_and_make_no_task(world):
    shop = world("salon", connected=True, dashboard_url="https://platforms.example/dashboard")
    mine = book(shop, ANA, at(9))
    for change in (Move(id=mine.id, start=at(10)), Mark(id=mine.id, late_minutes=5), Cancel(id=mine.id)):
        do(shop, ANA, change)

    assert got(shop, ANA) == shop.needs(ANA) == []
    kinds = [sent.body["type"].removeprefix("appointment.") for sent in shop.platforms.delivered]
    assert kinds == ["booked", "moved", "late", "cancelled"]


def test_a_freed_time_goes_to_one_after_another_until_it_is_booked(shop):
    taken = book(shop, "u1", at(9))
    join(shop, "sms:+12025550160", earliest=time(14))
    join(shop, "nowhere")
    for user in (ANA, BO, CY, DI):
        join(shop, user)

    do(shop, "u1", Cancel(id=taken.id))

    assert offered(shop, "sms:+12025550160", "nowhere", ANA, BO, CY, DI) == [ANA]
    assert f"{BROWS} (£14" in got(shop, ANA)[0]
    assert "until 10:30" in got(shop, ANA)[0]
    assert refusal(book, shop, "u2", at(9)) == Reason.TAKEN
    edit(shop, ANA, DeclineOffer(id=waits(shop, ANA)[0].offer.id))
    assert offered(shop, ANA, BO, CY, DI) == [BO]
    shop.wait(minutes=31, sweeps=True)
    assert offered(shop, ANA, BO, CY, DI) == [CY]
    offer = waits(shop, CY)[0].offer
    do(shop, CY, Book(id=offer.id, items=brows(shop).items, start=offer.start, staff=offer.staff))
    shop.wait(minutes=31, sweeps=True)
    assert [len(got(shop, user)) for user in (ANA, BO, CY, DI)] == [1, 1, 1, 0]
    assert [len(waits(shop, user)) for user in (ANA, CY)] == [1, 0]
    until(shop, at(0, day=21))
    assert shop.app.store.diary.waiting() == []


def test_a_move_and_a_removed_block_free_time_and_leaving_passes_it_on(shop):
    block = Block(id="lunch", staff="priya", start=at(12), end=at(12, 20))
    edit_block(shop.app, AddBlock(block=block))
    taken = book(shop, "u1", at(9))
    entries = [join(shop, user) for user in (ANA, BO, CY)]

    do(shop, "u1", Move(id=taken.id, start=at(15)))
    shop.local.drain()
    edit_block(shop.app, RemoveBlock(block=block))

    assert offered(shop, ANA, BO, CY) == [ANA, BO]
    edit(shop, ANA, LeaveWaitingList(id=entries[0]))
    assert [[wait.offer.start for wait in waits(shop, user)] for user in (ANA, BO, CY)] == [[], [at(12)], [at(9)]]


def test_an_offer_waits_for_the_morning_and_never_goes_to_whoever_gave_the_time_up(shop):
    taken = book(shop, ANA, at(9))
    join(shop, ANA)
    join(shop, BO, days=(date(2027, 3, 19), SATURDAY))
    until(shop, at(23, day=15))

    do(shop, ANA, Cancel(id=taken.id))

    assert offered(shop, ANA, BO) == []
    until(shop, at(10, day=16))
    assert offered(shop, ANA, BO) == [BO]


def test_entries_are_exported_linked_and_erased_and_an_erasure_frees_its_times(shop):
    book(shop, "u1", at(9))
    entry = join(shop, ANA)
    join(shop, BO)
    link(shop.app, stored(shop, "ana"), ANA)
    shop.local.drain()

    erase(shop.app, stored(shop, "u1"))

    assert offered(shop, "ana", BO) == ["ana"]
    assert [each["id"] for each in shop.get("ana", "export")["waiting_list"]] == [entry]
    erase(shop.app, stored(shop, "ana"))
    assert offered(shop, BO) == [BO]
    assert [wait.customer for wait in shop.app.store.diary.waiting()] == [stored(shop, BO).key]
