import pytest

NUMBER = "+12025550142"
CUSTOMERS = f"id,name,birthday,marketing_consent,phone\nu1,Ana Silva,1990-03-15,yes,{NUMBER}\n"


@pytest.fixture
def shop(world):
    shop = world(connected=True, channel="whatsapp")
    shop.configure(birthday={"whatsapp_template": "birthday_note"})
    shop.import_customers(CUSTOMERS)
    return shop


def switch(shop, value, category="marketing_messages", **person):
    item = {"category": category, "value": value, "timestamp": int(shop.app.now().timestamp()), **person}
    assert shop.post(shop.platforms.inbound.change({"user_preferences": [item]}, "user_preferences")).status == 200


def sent_on_her_birthday(shop):
    before = len(shop.platforms.delivered)
    assert shop.call("POST", "/jobs/birthday/run").status == 202
    return len(shop.platforms.delivered) - before


@pytest.mark.parametrize("person", [{"wa_id": NUMBER[1:]}, {"wa_id": NUMBER[1:], "user_id": "US.1"}])
def test_stopping_offers_in_whatsapp_stops_the_birthday_offer_and_gets_no_reply(shop, person):
    switch(shop, "stop", **person)

    assert sent_on_her_birthday(shop) == 0
    assert shop.platforms.delivered == []


def test_a_stop_that_names_only_her_business_scoped_id_holds_for_her_number(shop):
    shop.dm("whatsapp", "US.1", "Hello", phone=NUMBER)

    switch(shop, "stop", user_id="US.1")

    assert sent_on_her_birthday(shop) == 0


def test_a_preference_of_another_kind_changes_nothing(shop):
    switch(shop, "stop", "calls", wa_id=NUMBER[1:])

    assert sent_on_her_birthday(shop) == 1


def test_resuming_in_whatsapp_does_not_undo_what_she_told_the_shop(shop):
    shop.dm("whatsapp", NUMBER, "no more offers please")

    switch(shop, "resume", wa_id=NUMBER[1:])

    assert sent_on_her_birthday(shop) == 0


def test_an_allergy_in_a_carts_note_is_kept(shop):
    cart = {"text": "I'm allergic to sesame", "product_items": [{"product_retailer_id": "fudge"}]}
    message = {"id": "w1", "from": NUMBER[1:], "type": "order", "order": cart}

    shop.post(shop.platforms.inbound.change({"messages": [message]}))
    shop.wait(shop.app.settings.batch_seconds + 1)

    assert "sesame" in str(shop.facts("u1"))
