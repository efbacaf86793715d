from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.domain.candidates import Budget, Safety, Wish, choose, read_budget
from regulars.domain.catalog import Catalog
from regulars.domain.products import Product, Variant


def product(id, name, price, category="Sweets", stock=None, **fields):
    return Product(id=id, name=name, category=category, variants=(Variant(price=price, stock=stock),), **fields)


SHOP = Catalog(
    [
        product("brittle", "Peanut Brittle", 8, ingredients="peanuts, sugar"),
        product("fudge", "Vanilla Fudge", 9, ingredients="sugar, milk"),
        product("box", "Mystery Box", 35),
        product("tea", "Jasmine Tea", 24, "Drinks", ingredients="green tea", tags=("floral",)),
        product("scarf", "Merino Scarf", 60, "Clothes"),
        product("bowl", "Walnut Bowl", 40, "Home"),
        product("candle", "Cedar Candle", 18, "Home"),
        product("mug", "Blue Mug", 12, "Home", stock=0),
        product("vase", "Glass Vase", 30, "Home", listed=False),
    ]
)


def offered(safety=None, **wish):
    return [one.id for one in choose(SHOP, Wish(**wish), safety or Safety()).candidates]


def test_each_exclusion_has_its_code_and_reason():
    choice = choose(SHOP, Wish(budget=Budget(high=Decimal(20))), Safety(bans=("nuts",), no_concern=("HOME",)))
    assert {one.id for one in choice.candidates} == {"fudge", "candle"}
    assert {one.id: one.code for one in choice.excluded} == {
        "brittle": "allergen",
        "bowl": "allergen",
        "box": "unknown_allergens",
        "scarf": "unknown_allergens",
        "tea": "budget",
        "mug": "sold_out",
        "vase": "not_on_sale",
    }
    assert 'contains peanuts ("peanuts" in its ingredients)' in [one.reason for one in choice.excluded]
    assert not choice.unknown_allergens, "both unknown products are over the budget anyway"


def test_a_fitting_product_with_unknown_allergens_is_flagged():
    choice = choose(SHOP, Wish("a candle", must_match=True), Safety(bans=("eggs",)))
    assert (choice.candidates, choice.unknown_allergens) == ((), True)


def test_a_mere_wish_needs_no_ingredients_unless_it_is_an_allergen():
    assert set(offered()) - set(offered(Safety(avoid=("wool",)))) == {"scarf"}
    assert set(offered(Safety(avoid=("nuts",)))) == {"fudge", "tea"}


@pytest.mark.parametrize(
    ("wish", "first"),
    [
        ({"request": "something with vanila"}, "fudge"),
        ({"request": "the cedar candle or floral green tea", "already_offered": ("candle",)}, "candle"),
        ({"likes": ("floral scents",)}, "tea"),
        ({"categories_bought": ("clothes",)}, "scarf"),
        ({"usual_price": Decimal(40)}, "bowl"),
    ],
)
def test_the_best_fit_comes_first(wish, first):
    assert offered(**wish)[0] == first


def test_what_was_offered_before_comes_last():
    assert offered(likes=("tea",), already_offered=("tea", "gone"))[-1] == "tea"


def test_a_request_filters_only_when_it_must_match():
    assert len(offered(request="any bicycles?")) == 7
    assert offered(request="any bicycles?", must_match=True) == []
    assert offered(request="any gift under $30?", must_match=True) == offered()


def test_a_dislike_is_left_out_unless_asked_for():
    assert "candle" not in offered(dislikes=("candles",))
    assert offered(request="a candle for my aunt", dislikes=("candles",))[0] == "candle"


def test_near_twins_do_not_fill_the_list():
    twins = [product(f"r{size}", f"Rose Candle {size} oz", 10) for size in range(20)]
    others = [product(name, f"{name} Candle", 10) for name in ("Fig", "Pine", "Amber")]
    choice = choose(Catalog(twins + others), Wish("candles"), Safety(), limit=4)
    assert {"Fig", "Pine", "Amber"} < {one.id for one in choice.candidates}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["nuts", "milk", "wool", "tea"])), st.sampled_from([one.name for one in SHOP]))
def test_the_candidates_are_exactly_what_the_hard_rules_allow(bans, request):
    safety = Safety(bans=tuple(bans), no_concern=("Home",))
    assert set(offered(safety, request=request)) == {one.id for one in SHOP if not safety.why_not(one)}


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("under $30", None, 30),
        ("a birthday gift under 30?", None, 30),
        ("for my 5 year old boy, under 30", None, 30),
        ("between 20 and 40 euros", 20, 40),
        ("$20-$40", 20, 40),
        ("max £25", None, 25),
        ("30 or less", None, 30),
        ("no more than twenty-five bucks", None, 25),
        ("I don't want to spend more than 1,200 dollars", None, 1200),
        ("my budget is 19,50 €", None, "19.50"),
        ("over $50 but under $80", 50, 80),
        ("around $50", None, 60),
        ("moins de 30 euros", None, 30),
        ("一百五十元以内", None, 150),
        ("um presente até trinta reais", None, 30),
        ("tra 20 e 40 euro", 20, 40),
        ("non più di 25 €", None, 25),
        *(
            (text, None, None)
            for text in (
                "under 5 years",
                "for kids under 5",
                "up to 20 people",
                "between 2 and 4",
                "within 3 days",
                "I paid over $40 last time",
                "is it $30?",
                "I ate 3.",
            )
        ),
    ],
)
def test_a_budget_is_read_from_money_alone(text, low, high):
    assert read_budget(text) == Budget(low and Decimal(low), high and Decimal(high))
