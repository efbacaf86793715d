import io
from datetime import UTC, date, datetime, timedelta

import pytest

from regulars.adapters.store.layout import key_of
from regulars.agent.availability import availability, why_not
from regulars.agent.nodes import guardrail
from regulars.app.customers.erase import erase
from regulars.app.customers.identity import link
from regulars.app.diary.editing import apply_edit, edit_appointment, edit_block
from regulars.app.ops import backup
from regulars.domain.diary import (
    AddBlock,
    Block,
    Book,
    Cancel,
    DiaryRefusal,
    Mark,
    Move,
    Reason,
    RemoveBlock,
    Span,
    appointment_id,
    quote,
)
from regulars.domain.errors import NotFound

SATURDAY = date(2027, 3, 20)
WEEK = Span.of_days(date(2027, 3, 15), date(2027, 3, 21), UTC)


def at(hour, minute=0, day=20):
    return datetime(2027, 3, day, hour, minute, tzinfo=UTC)


def brows(shop):
    return quote(shop.app.store.shop.business(), [("brows", "")])


def booking(shop, user, start, **more):
    return Book(id=appointment_id(key_of(user), str(start)), items=brows(shop).items, start=start, **more)


def do(shop, user, edit, by="customer"):
    return edit_appointment(shop.app, shop.app.store.conversations.find_or_start(user), edit, by=by)


def book(shop, user, start, by="customer", **more):
    return do(shop, user, booking(shop, user, start, **more), by)


def listed(shop):
    return [(visit.customer.conversation.id, visit.appointment.start) for visit in shop.app.store.diary.visits(WEEK)]


def refusal(action, *args, **more):
    with pytest.raises(DiaryRefusal) as raised:
        action(*args, **more)
    return raised.value.reason


def test_an_appointment_is_booked_once_moved_and_cancelled(world):
    shop = world("salon")
    first = book(shop, "u1", at(9))

    assert book(shop, "u1", at(9)) == first
    assert refusal(book, shop, "u2", at(9, 15)) == Reason.TAKEN
    free = availability(shop.app, shop.app.store.shop.business(), brows(shop), SATURDAY, SATURDAY, now=shop.app.now())
    assert free.times[0] == (at(9, 20), "priya")
    with pytest.raises(NotFound):
        do(shop, "u2", Cancel(id=first.id))

    assert do(shop, "u1", Move(id=first.id, start=at(9, 10))).version == 2
    do(shop, "u1", Move(id=first.id, start=at(10, day=19)))
    assert listed(shop) == [("u1", at(10, day=19))]
    assert refusal(do, shop, "u1", Cancel(id=first.id, version=1)) == Reason.CHANGED
    shop.wait(days=3, hours=1)
    assert refusal(do, shop, "u1", Cancel(id=first.id)) == Reason.TOO_LATE
    assert do(shop, "u1", Cancel(id=first.id), "owner").status == "cancelled"
    assert shop.app.store.diary.days(WEEK) == []


def test_the_owner_overrides_hours_but_never_an_overlap_even_across_midnight(world):
    shop = world("salon")

    assert refusal(book, shop, "u1", at(23, 50), override=True) == Reason.CLOSED
    late = book(shop, "u1", at(23, 50), "owner", override=True)
    assert refusal(book, shop, "u2", at(0, day=21), "owner", override=True) == Reason.TAKEN

    shop.wait(days=6)
    do(shop, "u1", Mark(id=late.id, no_show=True), "owner")
    book(shop, "u2", at(0, day=21), "owner", override=True)
    assert refusal(do, shop, "u1", Mark(id=late.id, no_show=False), "owner") == Reason.TAKEN


def test_a_block_keeps_time_clear_and_a_hold_keeps_it_for_one_customer(world):
    shop = world("salon")
    block = Block(id="training", start=at(12, day=19), end=at(12))
    edit_block(shop.app, AddBlock(block=block))
    assert shop.app.store.diary.blocks(WEEK) == [block]
    assert why_not(shop.app, shop.app.store.shop.business(), brows(shop), at(9), now=shop.app.now()) == Reason.TAKEN
    edit_block(shop.app, RemoveBlock(block=block))

    theirs = booking(shop, "u1", at(9))
    hold = Block(id=theirs.id, staff="priya", start=at(9), end=at(9, 20), lapses_at=shop.app.now() + timedelta(hours=1))
    edit_block(shop.app, AddBlock(block=hold))
    assert refusal(book, shop, "u2", at(9)) == Reason.TAKEN
    do(shop, "u1", theirs)
    assert refusal(edit_block, shop.app, AddBlock(block=hold)) == Reason.CHANGED
    edit_block(shop.app, RemoveBlock(block=hold))
    assert listed(shop) == [("u1", at(9))]


@pytest.mark.parametrize(("rival", "winners"), [(at(11), ["u1", "u2"]), (at(9, 10), ["u2"])])
def test_a_race_for_the_day_is_retried_and_one_for_the_time_is_lost(world, rival, winners):
    shop = world("salon")
    store = shop.app.store

    def edit(change):
        apply_edit(shop.app, change, store.shop.business(), booking(shop, "u1", at(9)), by="customer")
        book(shop, "u2", rival)

    try:
        store.conversations.change(store.conversations.find_or_start("u1"), edit)
    except DiaryRefusal:
        assert store.diary.of(key_of("u1")) == []
    assert [user for user, _ in listed(shop)] == winners


def test_appointments_follow_a_link_and_a_restore_and_go_with_an_erasure(world):
    shop = world("salon")
    app, moved = shop.app, book(shop, "u2", at(9))
    book(shop, "u1", at(10))
    book(shop, "u3", at(11))
    link(app, app.store.conversations.get("u1"), "u2")
    assert listed(shop) == [("u1", at(9)), ("u1", at(10)), ("u3", at(11))]
    shop.local.drain()
    assert app.store.diary.find(moved.id).appointment.customer == key_of("u1")
    assert len(shop.get("u1", "export")["appointments"]) == 2

    backup.export(app, file := io.BytesIO())
    erase(app, app.store.conversations.get("u1"))
    assert [len(day.ids) for day in app.store.diary.days(WEEK)] == [1]
    backup.restore(app, file, replace=True)
    assert [len(day.ids) for day in app.store.diary.days(WEEK)] == [1]
    assert listed(shop) == [("u3", at(11))]


@pytest.fixture
def proposing(monkeypatch):
    """Each turn proposes the edits that the next of these functions gives."""
    turns, stored = [], guardrail.stored
    monkeypatch.setattr(guardrail, "stored", lambda proposal: stored(proposal.replace(diary=turns.pop(0)())))
    return turns


def test_a_turn_that_loses_its_time_commits_nothing_and_is_taken_again(world, proposing):
    shop = world("salon", scripted=True)

    def too_slow():
        book(shop, "u2", at(9))
        return booking(shop, "u1", at(12)), booking(shop, "u1", at(9))

    proposing += [too_slow, lambda: (booking(shop, "u1", at(10)),)]
    shop.model.will("personalize", {"message": "Lovely."}, {"message": "Of course."})
    shop.says("u1", "yes please")

    assert [message["text"] for message in shop.outgoing("u1")] == ["Of course."]
    assert listed(shop) == [("u2", at(9)), ("u1", at(10))]


def test_a_turn_that_is_always_refused_is_given_up(world, proposing):
    shop = world("salon", scripted=True)
    book(shop, "u2", at(9))
    proposing += [lambda: (booking(shop, "u1", at(9)),)] * 4

    shop.send("u1", "yes please")

    assert (len(shop.conversation("u1").parked), proposing) == (1, [])


def test_a_held_draft_books_only_when_approved_and_is_written_again_if_its_time_has_gone(world, proposing):
    shop = world("salon", scripted=True)
    shop.configure(review={"mode": "approve"})
    proposing += [lambda: (booking(shop, "u1", at(9)),), lambda: (booking(shop, "u1", at(10)),)]
    turn = shop.send("u1", "yes please")
    book(shop, "u2", at(9))

    shop.review(turn, "send")
    assert (shop.turn(turn)["status"], listed(shop)) == ("held", [("u2", at(9))])

    shop.review(turn, "send", version=2)
    assert (shop.turn(turn)["status"], listed(shop)) == ("sent", [("u2", at(9)), ("u1", at(10))])
