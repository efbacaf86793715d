import pytest

OWNER = "+12025550199"


@pytest.fixture
def shop(world, tmp_path):
    return world(scripted=True, connected=True, review="approve", owner_phone=OWNER, data=tmp_path)


def sent(shop, user="u1"):
    return [item["text"] for item in shop.outgoing(user) if item["status"] == "sent"]


def test_a_held_reply_survives_a_restart_and_never_sends_by_itself(shop):
    turn = shop.says("u1", "hello", written="Draft.")
    assert (turn["status"], turn["reply"], turn["draft"]) == ("held", None, "Draft.")
    assert "/console/conversations/" in shop.notices[0]

    shop.restart(review="off")
    shop.wait(days=2, sweeps=True)
    assert sent(shop) == []
    calls = len(shop.model.requests)
    assert shop.review(turn["turn_id"], "send").status == 202

    assert shop.turn(turn["turn_id"])["reply"] == "Draft."
    assert (shop.needs("u1"), len(shop.model.requests)) == ([], calls)
    assert len(shop.turn(turn["turn_id"])["receipt"]["model_calls"]) == 3


def test_redo_then_approve_twice_sends_the_final_text_once(shop):
    turn = shop.says("u1", "hello", written="First.")["turn_id"]
    shop.script(written="Second, with 15% off.")

    shop.review(turn, "redo", text="Offer 15% off")
    assert not shop.review(turn, "send").json["accepted"]
    assert (sent(shop), shop.turn(turn)["version"]) == ([], 2)
    shop.review(turn, "send", version=2, drain=False)
    shop.review(turn, "send", version=2)
    shop.review(turn, "send", version=2)

    assert sent(shop) == ["Second, with 15% off."]
    assert "Offer 15% off" in shop.model.prompts("personalize")[-1]


@pytest.mark.parametrize(
    ("action", "status", "texts"),
    [
        ("edit", "sent", ["My own words, $1."]),
        ("cancel", "ignored", []),
        ("hand_off", "handed_off", ["I've passed this on to the shop, who will get back to you personally."]),
    ],
)
def test_each_action_ends_the_turn_its_way(shop, action, status, texts):
    turn = shop.says("u1", "I'm allergic to milk")["turn_id"]

    shop.review(turn, action, text="My own words, $1.")

    assert (shop.turn(turn)["status"], sent(shop)) == (status, texts)
    assert shop.facts("u1") == ["Allergic to milk"]
    assert "held" not in [item["status"] for item in shop.outgoing("u1")] + shop.needs("u1")


def test_a_newer_message_supersedes_a_held_draft_and_both_are_answered_together(shop):
    first = shop.says("u1", "are you open?", written="Old.")["turn_id"]

    second = shop.says("u1", "on Sunday I mean", written="New.")["turn_id"]
    shop.review(first, "send")
    assert sent(shop) == []
    shop.review(second, "send")

    assert (shop.turn(first)["status"], sent(shop)) == ("ignored", ["New."])
    assert "1. are you open?" in shop.model.prompts("understand")[-1]


def test_an_approval_during_the_next_bursts_countdown_approves_nothing(shop):
    shop.dm("instagram", "3001", "hello")
    turn = shop.outgoing("instagram:3001")[0]["turn_id"]
    shop.post(shop.platforms.inbound.message("instagram", "3001", "wait"))

    shop.review(turn, "send")

    assert shop.platforms.texts("instagram", "3001") == []


def test_a_countdown_sends_unless_the_owner_acts(world):
    shop = world(scripted=True, review="countdown")
    shop.says("u1", "hello", written="One.")
    shop.review(shop.says("u2", "hello", written="Two.")["turn_id"], "cancel")
    shop.wait(5)
    assert sent(shop) == []

    shop.wait(6)

    assert (sent(shop), sent(shop, "u2")) == (["One."], [])


@pytest.mark.parametrize(("action", "texts"), [("send", ["Draft."]), ("edit", ["Mine."]), ("cancel", [])])
def test_the_owner_wins_a_race_with_the_countdown(world, action, texts):
    shop = world(scripted=True, review="countdown")
    turn = shop.says("u1", "hello", written="Draft.")["turn_id"]
    acts = [lambda: shop.review(turn, action, text="Mine.", drain=False)]

    # The countdown's run is about to write its checkpoint when the owner taps.
    def tap(**_):
        while acts:
            acts.pop()()

    shop.app.checkpoints.client.meta.events.register("before-call.dynamodb.PutItem", tap)
    shop.wait(11)
    shop.wait(11)

    assert not acts
    assert sent(shop) == texts


def test_the_window_is_checked_when_the_approval_comes(shop):
    shop.post(shop.platforms.inbound.message("instagram", "3001", "hello"), drain=False)
    shop.wait(hours=23, minutes=58)
    shop.wait(minutes=5)

    shop.review(shop.outgoing("instagram:3001")[0]["turn_id"], "send")

    assert shop.platforms.texts("instagram", "3001") == []
    assert "24-hour window" in shop.notices[-1]


def test_review_can_be_set_by_route(world):
    shop = world(scripted=True)
    shop.configure(review={"routes": {"recommend": "approve"}})

    assert shop.says("u1", "hello")["status"] == "sent"
    assert shop.says("u1", "a gift", understood={"route": "recommend"})["status"] == "held"


@pytest.mark.parametrize("change", [{"stock": 0}, {"price": "99.00"}])
def test_a_product_that_changed_while_held_is_never_sent_as_it_was(shop, change):
    picks = {"message": "Lovely.", "product_ids": ["sku_104"]}
    turn = shop.says("u1", "tea", understood={"route": "recommend"}, written=picks)["turn_id"]
    shop.call("PATCH", "/catalog/sku_104", change)
    shop.script({"route": "recommend"})

    shop.review(turn, "send")

    assert (sent(shop), shop.turn(turn)["status"], shop.turn(turn)["version"]) == ([], "held", 2)
    assert "$24.00" not in shop.turn(turn)["draft"]


def test_a_held_greeting_outlives_a_message_and_respects_the_allergy_in_it(shop):
    shop.import_customers(
        "id,name,email,birthday,marketing_consent,preferences\nu1,Ana,a@example.com,--03-15,yes,chocolate\n"
    )
    shop.script(written={"message": "Happy birthday!", "product_ids": ["sku_101"]})
    shop.call("POST", "/jobs/birthday/run")
    greeting = shop.outgoing("u1")[0]["turn_id"]
    shop.says("u1", "I'm allergic to peanuts")
    assert "Peanut" in shop.turn(greeting)["draft"]

    shop.review(greeting, "send")
    shop.review(greeting, "send", version=2)

    assert len(sent(shop)) == 1
    assert "Peanut" not in sent(shop)[0]


def test_pausing_everything_stops_replies_and_shows_who_waits(world):
    shop = world()
    shop.app.store.shop.change(lambda state: state.replace(paused=True))

    turn = shop.says("u1", "I'm allergic to milk, any ideas?")

    assert (turn["reply"], shop.needs("u1"), shop.facts("u1")) == (None, ["unanswered"], ["Allergic to milk"])


def test_after_a_countdown_the_owner_still_hears_that_they_are_needed(world):
    shop = world(connected=True, review="countdown", owner_phone=OWNER)

    shop.says("u1", "This is terrible, I want a refund")
    shop.wait(11)

    assert "needs you\nThis is terrible" in shop.notices[-1]


def test_quiet_hours_never_hold_a_reply_until_its_window_has_closed(shop):
    shop.wait(hours=13)
    shop.dm("whatsapp", "US.1", "hello")
    shop.wait(hours=22, minutes=30)

    shop.review(shop.outgoing("whatsapp:US.1")[0]["turn_id"], "send")

    assert shop.platforms.texts("whatsapp", "US.1") == ["Happy to help."]


def test_opting_out_of_offers_leaves_a_held_question_standing(shop):
    question = shop.says("u1", "are you open?")["turn_id"]

    shop.says("u1", "Stop offers")

    assert (shop.turn(question)["status"], shop.needs("u1")) == ("held", ["held"])
