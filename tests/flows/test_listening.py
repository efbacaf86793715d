"""What a customer asks for counts even when the assistant must not answer."""

import json

import pytest

from regulars.app.customers.permissions import record_wish
from regulars.app.owner.owner_actions import dismiss, pause_everything

PHONE, USER = "+12025550142", "messenger:7001"
CUSTOMERS = f"id,name,phone,birthday,sms_consent\nu1,Ana,{PHONE},--03-16,yes\n"
IN_POLISH, STOPS = "proszę już do mnie nie pisać", {"route": "chat", "privacy": ["stop_messages"]}
DELETE = "Please delete my data"


@pytest.fixture
def shop(world):
    shop = world(scripted=True, connected=True, channel="sms", messages_per_minute=2)
    shop.import_customers(CUSTOMERS)
    return shop


def standby(shop, text, understood=None):
    shop.script(understood)
    body = json.loads(shop.platforms.inbound.message("messenger", "7001", text).body)
    body["entry"][0]["standby"] = body["entry"][0].pop("messaging")
    shop.post(shop.platforms.inbound.signed("messenger", body))


def test_the_model_listens_to_a_standby_message_and_nothing_is_said(shop):
    standby(shop, IN_POLISH, STOPS)

    assert shop.get(USER, "export")["consent"][USER]["no_marketing"]
    assert (shop.platforms.delivered, shop.outgoing(USER), shop.needs(USER)) == ([], [], [])


def test_a_data_request_in_a_standby_message_reaches_the_owner(shop):
    standby(shop, DELETE)

    assert (shop.platforms.delivered, shop.needs(USER)) == ([], ["erase"])


def test_a_data_request_in_a_flood_reaches_the_owner(shop):
    for text in ("one", "two", DELETE):
        shop.post(shop.platforms.inbound.message("messenger", "7001", text))

    assert shop.needs(USER) == ["unanswered", "erase"]


def greetings_after_a_scan(shop):
    shop.call("POST", "/jobs/birthday/run")
    shop.wait(60, sweeps=True)
    return [message["status"] for message in shop.outgoing("u1") if message["trigger"] == "birthday"]


def test_an_opt_out_while_everything_is_paused_stops_the_offer_after_it(shop):
    pause_everything(shop.app, paused=True)
    shop.dm("sms", PHONE, IN_POLISH, understood=STOPS)
    pause_everything(shop.app, paused=False)
    shop.wait(days=1)

    assert (greetings_after_a_scan(shop), shop.outgoing("u1")) == ([], [])


def test_no_offer_goes_out_while_a_request_to_erase_waits(shop):
    shop.dm("sms", PHONE, DELETE)
    shop.wait(days=1)
    assert greetings_after_a_scan(shop) == []

    stored = shop.app.store.conversations.get("u1")
    dismiss(shop.app, stored, *stored.conversation.needs)
    assert greetings_after_a_scan(shop) == ["sent"]


@pytest.mark.parametrize("text", ["STOP", "please stop sending me birthday offers"])
def test_an_opt_out_is_confirmed_again_after_they_opted_back_in(shop, text):
    (confirmation,) = shop.dm("whatsapp", "US.1", text)
    record_wish(shop.app, shop.app.store.conversations.get("whatsapp:US.1"), "whatsapp", "start")
    shop.wait(60)

    assert shop.dm("whatsapp", "US.1", text) == [confirmation]
