"""Which of the diary's messages a customer's answer is about."""

from datetime import datetime

import pytest

from regulars.adapters.store.layout import key_of

PHONE = "+447700900123"
ANA = f"sms:{PHONE}"
FRIDAY, SATURDAY, WEDNESDAY = "2027-03-19T15:00Z", "2027-03-20T15:00Z", "2027-03-24T10:00Z"


@pytest.fixture
def shop(world):
    shop = world("salon", scripted=True, connected=True, timezone="Europe/London")
    shop.configure(diary={"cancel_hours": 2})
    text(shop, "hi")
    return shop


def wants(intent, **entry):
    return {"route": "booking", "appointments": [{"intent": intent, **entry}]}


def text(shop, words, understood=None, **script):
    reply = shop.dm("sms", PHONE, words, understood=understood, **script)
    shop.model.answers.clear()
    return str(reply)


def book(shop, start, user=ANA):
    return shop.call("POST", "/appointments", {"user_id": user, "service": "brows", "start": start}).json["id"]


def until(shop, moment):
    shop.wait((datetime.fromisoformat(moment) - shop.app.now()).total_seconds(), sweeps=True)
    shop.wait(2)


def diary(shop):
    return [(f"{each.start:%a}", each.status, bool(each.confirmed)) for each in shop.app.store.diary.of(key_of(ANA))]


def wait_for_wednesday(shop):
    taken = book(shop, WEDNESDAY, "someone")
    text(shop, "put me on the list", wants("wait", services=[{"code": "brows"}], when="24 March at 10am"))
    return f"/appointments/{taken}"


def test_a_yes_does_not_take_an_offer_that_left_after_it(shop):
    book(shop, SATURDAY)
    taken = wait_for_wednesday(shop)
    until(shop, "2027-03-19T10:01Z")
    shop.post(shop.platforms.inbound.message("sms", PHONE, "yes"))
    shop.wait(20)
    shop.call("DELETE", taken)
    shop.wait(1)
    shop.wait(200)

    assert diary(shop) == [("Sat", "booked", True)]
    assert "Held for them" not in shop.model.prompts("understand")[-1]


def test_a_yes_to_cancelling_outlasts_a_reminder_that_left_after_it(shop):
    book(shop, SATURDAY)
    until(shop, "2027-03-19T09:50Z")
    text(shop, "please cancel my brows", wants("cancel"))
    until(shop, "2027-03-19T09:59:30Z")
    shop.post(shop.platforms.inbound.message("sms", PHONE, "yes"))
    shop.wait(40)
    shop.wait(200)

    assert diary(shop) == [("Sat", "cancelled", False)]


@pytest.mark.parametrize(
    ("said", "saturday"),
    [
        ([], ("booked", True)),
        ([("I need to cancel", wants("cancel"))], ("cancelled", False)),
        ([("no", None), ("cancel it", wants("cancel"))], ("cancelled", False)),
        ([("no I can't", {"route": "booking"}), ("cancel it", wants("cancel"))], ("cancelled", False)),
    ],
)
def test_an_answer_to_a_reminder_is_about_its_appointment(shop, said, saturday):
    book(shop, FRIDAY)
    book(shop, SATURDAY)
    until(shop, "2027-03-19T10:01Z")
    for words, understood in said:
        reply = text(shop, words, understood)
        assert "Saturday" in reply
        assert ("another time, or shall I cancel" in reply) == words.startswith("no")
    text(shop, "yes")

    assert diary(shop) == [("Fri", "booked", False), ("Sat", *saturday)]


def test_a_yes_after_a_side_question_brings_the_summary_of_the_held_time(shop):
    shop.call("DELETE", wait_for_wednesday(shop))
    shop.wait(60)
    text(shop, "where do I park?", {"route": "operations", "details": ["parking"]}, written="Behind the salon.")

    assert "Wednesday 24 March" in text(shop, "yes")
    assert diary(shop) == []
    text(shop, "yes")
    assert diary(shop) == [("Wed", "booked", False)]


def test_the_owner_hears_that_an_sms_of_cancel_left_the_appointment_booked(shop):
    appointment = book(shop, SATURDAY)
    text(shop, "Cancel")

    (item,) = shop.app.store.conversations.find_or_start(ANA).conversation.needs
    assert all(words in item.text for words in ("Saturday 20 March", "is still booked", "cannot be messaged"))
    assert diary(shop) == [("Sat", "booked", False)]
    shop.call("DELETE", f"/appointments/{appointment}")
    assert "still_booked" not in shop.needs(ANA)
