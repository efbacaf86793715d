"""The owner's side of the diary: its pages, and their messages."""

from datetime import UTC, date, datetime

import pytest

from regulars.app.delivery import cancelling
from regulars.domain.diary import Span
from tests.console.owner import Owner, profile

WEEK = Span.of_days(date(2027, 3, 15), date(2027, 3, 21), UTC)


@pytest.fixture
def salon(world):
    return world("salon", scripted=True, owner_ids="boss")


def add(shop, name, at, **more):
    page = Owner(shop).open("/console/diary/add?date=2027-03-16")
    return page.press("Book", **{"name": name, "service_clipper_cut": "on", "any_time": at, "staff": "ana"} | more)


def booked(shop):
    return [visit.customer.conversation.name for visit in shop.app.store.diary.visits(WEEK)]


def book_a_writer(shop, user, at):
    shop.says(user, "hello")
    return add(shop, "", at, customer=shop.app.store.conversations.get(user).key)


def notices(shop, user):
    return [item["text"] for item in shop.outgoing(user) if "cancel" in item["text"].lower()]


def test_a_form_sent_twice_books_once_and_a_refusal_keeps_what_was_typed(salon):
    owner = Owner(salon)
    form = owner.open("/console/diary/add?date=2027-03-16")
    typed = {"service_cut": "long", "staff": "ana", "start": "2027-03-16T10:00:00+00:00", "note": "<b>Tea"}
    for _ in range(2):
        assert "Booked. They cannot be reached" in form.press("Book", name="Maya Lin", **typed).text
    refused = form.press("Book", name="Tom", contact="07700 900123", **typed)
    assert (refused.status, booked(salon)) == (409, ["Maya Lin"])
    assert "that time is taken" in refused.text
    assert 'value="07700 900123"' in refused.html
    assert "&lt;b&gt;Tea" in refused.html
    assert "Nobody matches" in form.press("Find", q="Tom").text
    assert "Maya Lin" in form.press("Find", q="may").text
    assert "10:00 11:15 Maya Lin Cut and blow-dry (Long) · Ana" in owner.open("/console/diary?view=week").text


def test_a_move_a_no_show_and_a_stale_page(salon):
    first = book_a_writer(salon, "maya", "10:00")
    assert "Moved. A notice to them is queued" in first.press("Move it", any_time="11:00").text
    assert "has changed since" in first.press("Cancel the appointment").text
    salon.wait(hours=26)
    Owner(salon).open(first.path).press("Mark a no-show")
    assert "No-show" in Owner(salon).open(profile("maya")).text


def test_a_block_shows_who_is_affected_and_cancels_only_them(salon):
    add(salon, "Maya", "10:00", contact="maya@example.com")
    asked = Owner(salon).open("/console/diary/block?date=2027-03-16").press("Block")
    assert "Maya" in asked.text
    assert salon.app.store.diary.blocks(WEEK) == []
    add(salon, "Tom", "12:00")
    assert "Still booked in this time 12:00" in asked.press("Block and cancel").text
    assert booked(salon) == ["Tom"]
    Owner(salon).open("/console/diary?date=2027-03-16").press("Remove")
    assert salon.app.store.diary.blocks(WEEK) == []


def test_forms_keep_what_they_do_not_change_and_list_what_they_strand(salon):
    owner, before = Owner(salon), salon.app.store.shop.business()
    add(salon, "Maya", "17:00")
    for path in ("services?code=colour", "staff?code=priya", "staff?code=marcus"):
        assert "Saved." in owner.open(f"/console/diary/{path}").press("Save").text
    assert salon.app.store.shop.business() == before
    hours = owner.open("/console/diary/hours")
    assert 'value="9 to 5"' in hours.press("Save the hours", tue="9 to 5").html
    assert "Maya Clipper cut · Ana You are closed then" in hours.press("Save the hours", tue="09:00-13:00").text


def test_a_business_with_no_diary_starts_one(world):
    shop = world("gift-shop")
    owner = Owner(shop)
    assert "The diary is off" in owner.open("/console/diary").text
    owner.open("/console/diary/hours").press("Save the hours", tue="09:00-17:00")
    owner.open("/console/diary/services").press("Save", name="Wrapping", minutes="20", option_name_0="Large")
    form = owner.open("/console/diary/add?date=2027-03-16")
    assert "16:30" in form.press("Show free times", service_wrapping="large").text


def ask(shop, wants, when, staff="", user="boss"):
    form = {"route": "owner_diary", "owner_wants": wants, "owner_when": when, "owner_staff": staff}
    shop.says(user, "About the diary", understood=form)
    return said(shop, user)[-1]


def said(shop, user="boss"):
    key = shop.app.store.conversations.get(user).key
    return [each.text for each in shop.app.store.people.latest(key, 20) if each.direction == "out"]


def test_only_the_owner_hears_who_is_in(salon):
    add(salon, "Maya", "10:00")
    assert ask(salon, "list", "tomorrow") == "Tuesday 16 March\n- 10:00 Maya: Clipper cut with Ana"
    assert "Nobody is booked" in ask(salon, "list", "this week", "Marcus")
    assert "Who do you mean?" in ask(salon, "close", "tomorrow", "Zed")
    assert "Maya" not in ask(salon, "list", "tomorrow", user="stranger")
    assert "Maya" in ask(salon, "close", "tomorrow", "me")
    salon.says("boss", "no")
    assert (booked(salon), salon.app.store.diary.blocks(WEEK)) == (["Maya"], [])


def test_closing_cancels_those_shown_once_though_the_work_fails_halfway(salon, monkeypatch):
    add(salon, "Early", "10:00")
    book_a_writer(salon, "maya", "14:00")
    add(salon, "Tom", "17:15")
    assert "Tuesday 16 March, 12:00 – closing (everyone)" in ask(salon, "close", "tomorrow afternoon")
    add(salon, "Late", "15:00")
    cancel_shown = cancelling.cancel_shown

    def fail_once(*given):
        monkeypatch.setattr(cancelling, "cancel_shown", cancel_shown)
        cancel_shown(*given)
        raise TimeoutError

    monkeypatch.setattr(cancelling, "cancel_shown", fail_once)
    salon.says("boss", "yes")
    salon.wait(10)
    assert booked(salon) == ["Early", "Late"]
    assert [block.start for block in salon.app.store.diary.blocks(WEEK)] == [datetime(2027, 3, 16, 12, tzinfo=UTC)]
    assert len(notices(salon, "maya")) == 1
    told, not_told, left = said(salon)[-1].split("\n\n")
    assert ("maya" in told, "Tom" in not_told, "Late" in left) == (True, True, True)
    assert {item["status"] for item in salon.outgoing("boss")} == {"sent"}


def test_the_owner_is_answered_and_a_newcomer_is_told_by_text(world):
    shop = world("salon", scripted=True, connected=True, owner_ids="sms:+12025550100")
    assert "A notice to them is queued" in add(shop, "Maya", "10:00", contact="+1 202 555 0142").text
    off = {"route": "owner_diary", "owner_wants": "close", "owner_when": "tomorrow", "owner_staff": "Ana"}
    assert "Maya" in shop.dm("sms", "+12025550100", "Ana is off tomorrow", understood=off)[0]
    shop.dm("sms", "+12025550100", "yes")
    assert shop.platforms.texts("sms", "+12025550100")[-1].startswith("Cancelled, with a notice queued")
    assert ["cancel" in text for text in shop.platforms.texts("sms", "+12025550142")] == [False, True]
