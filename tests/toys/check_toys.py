"""Run by tests/test_extending.py, against a copy of the package that has the toys in it."""

from tests.toys import check_channel


def test_the_action(world):
    shop = world(scripted=True)
    shop.says("u1", "hello")
    assert "stamps" not in shop.model.prompts("understand")[0]
    shop.configure(routes={"loyalty": {"description": "asks about their card", "action": "stamps"}})

    turn = shop.says("u1", "I have seven stamps", understood={"route": "loyalty", "stamps": 7})

    assert turn["reply"] == "3 stamps to go."
    assert "how many stamps" in shop.model.prompts("understand")[1]


def test_the_channel(clock):
    check_channel.check(clock)


def test_the_language(world):
    shop = world(scripted=True)

    called = shop.says("u1", "Bonvolu telefoni", understood={"route": "call", "language": "eo"})
    stopped = shop.says("u2", "Haltigu")

    assert called["reply"].startswith("Mi petis, ke ")
    assert stopped["reply"].startswith("Vi ne plu ricevos")
