"""Allergies and diets that the owner types."""

import re

import pytest

from tests.console.owner import Owner, profile, talk

CATALOG = """id,name,price,category,ingredients
1,Shortbread,5,food,"wheat flour, butter, sugar"
2,Dark bar,5,food,"dark chocolate, sugar"
3,Apricots,5,food,apricots
4,Mystery biscuits,5,food,
"""


@pytest.fixture
def shop(world):
    shop = world()
    shop.import_catalog(CATALOG)
    shop.send("ana", "hello")
    return shop


def add(shop, value):
    return Owner(shop).open(profile("ana")).press("Add", kind="allergy", value=value)


@pytest.mark.parametrize(("typed", "understood"), [("GF", "gluten"), ("choclate", "chocolate")])
def test_the_page_says_what_was_understood_and_what_it_rules_out(shop, typed, understood):
    count = "Rules out 1 of 4 products, and 1 more has no information."
    text = add(shop, typed).text
    assert f"Understood as: {understood}. {count}" in text
    assert "as spelled" not in text

    later = Owner(shop).open(profile("ana")).text
    assert (count in later, "Understood as" in later) == (True, False)


def test_a_diet_stands_with_the_allergies(shop):
    text = add(shop, "vegan").text
    assert "Understood as: vegan (a diet). Rules out" in text
    assert re.search(r"Allergies and diets Diet: vegan .* Rules out .* What the assistant knows", text)
    assert "Diet: vegan" in Owner(shop).open(talk("ana")).text
    assert shop.get("ana", "products")["items"][0]["offerable"] is False


def test_a_word_that_is_not_known_draws_a_warning(shop):
    assert "it is sought only as spelled" in add(shop, "zorblax").text
    assert "Sought only as spelled" in Owner(shop).open(profile("ana")).text
