"""Labels that name a thing by another word, in another language, or with a slip."""

import pytest

from regulars.domain.allergens import bans_for, check, is_familiar
from regulars.domain.allergens.findings import cannot_be_read
from regulars.domain.allergens.lexicon import tables
from regulars.domain.diets.products import check_diet
from regulars.domain.products import Product

LONG = "sugar, salt, water, cocoa, rice, oil, vanilla"


def food(ingredients):
    return Product(id="p", name="Treat", ingredients=ingredients)


@pytest.mark.parametrize(
    ("ban", "ingredients", "verdict"),
    [
        *((pork, "flour, lard, bacon", "contains") for pork in ("pork", "cerdo", "porc", "Schweinefleisch", "猪肉")),
        *((alcohol, "cocoa, cream, rum", "contains") for alcohol in ("alcohol", "alcool", "Alkohol", "酒精")),
        *((ban, "rice, beef brisket", "contains") for ban in ("meat", "viande", "boeuf", "animal products")),
        ("pork", "sugar, gelatine", "may_contain"),
        ("gelatin", "sugar, E441", "contains"),
        ("honey", "Hafer, Blütenhonig", "contains"),
        ("productos de origen animal", "sugar, butter", "contains"),
        ("animal products", "sugar, cocoa", "clear"),
        ("pork", "rice, vegan bacon", "clear"),
        ("wine", "sugar, rum", "clear"),
        ("芒果", "mango, sugar", "contains"),
        ("melocotón", "peaches, sugar", "contains"),
        ("fraises", "strawberries, sugar", "contains"),
        ("maïs", "cornflour, sugar", "contains"),
        ("mango", "芒果、白砂糖", "contains"),
        ("peach", "melocotón, azúcar", "contains"),
        ("strawberries", "Erdbeerpüree, Zucker", "contains"),
        ("fresas", "fraises, sucre", "contains"),
        ("apple", "pommes de terre, sel", "clear"),
        ("citrus", "lemon, sugar", "contains"),
    ],
)
def test_an_everyday_thing_is_found_by_any_of_its_words(ban, ingredients, verdict):
    assert (check(food(ingredients), ban).verdict, is_familiar(ban)) == (verdict, True)


def test_every_language_calls_a_thing_by_its_english_key():
    english = tables("things")["en"]
    assert {thing for table in tables("things").values() for thing in table} == set(english)
    assert [thing for thing in english if bans_for(thing) != (thing,)] == []


@pytest.mark.parametrize(
    ("ingredients", "ban"),
    [
        ("sugar, cocoa butter, milk powder, cocoa mass, salt, hazlenuts, vanilla", "tree nuts"),
        (f"{LONG}, seasame seeds", "sesame"),
        (f"{LONG}, penuts", "peanuts"),
        (f"{LONG}, roasted allmonds", "tree nuts"),
        (f"{LONG}, mlik powder", "milk"),
        (f"{LONG}, egs", "eggs"),
        (f"{LONG}, wheypowder", "milk"),
        (f"{LONG}, stawberries", "strawberry"),
        ("arahide, sare", "peanuts"),
    ],
)
def test_a_slip_for_an_allergen_may_be_that_allergen(ingredients, ban):
    assert check(food(ingredients), ban).verdict == "may_contain"


@pytest.mark.parametrize(
    "item", ["jordnötter", "jordnotter (12%)", "jordnötter (roasted, salted)", "orzeszki", "kacang tanah", "fistik"]
)
@pytest.mark.parametrize("times", [1, 10])
def test_an_unknown_item_does_not_pass_for_being_in_a_long_list(item, times):
    assert check(food(f"{LONG}, " * times + item), "peanuts").verdict == "unknown"


@pytest.mark.parametrize(
    "ingredients",
    [
        "Sooji, desi ghee, sugar, badam, kishmish",
        "Urad dal, kali mirch, jeera, salt, sunflower oil",
        "Zucker, Haselnusskerne, Magermilchpulver, Kakaobutter, Sojalecithin",
        "Kokosmilch, Buchweizen, Agavendicksaft, Milchsäure",
        "caranberries, sugar, sunflower oil",
        "cabbage, salt, Leuconostoc mesenteroides",
        "cocoa, jimmies (sugar, starch, oil), salt, vanilla",
    ],
)
def test_a_list_with_regional_joined_or_mistyped_words_is_read(ingredients):
    assert (check(food(ingredients), "sesame").verdict, cannot_be_read(food(ingredients))) == ("clear", False)


def test_cocoa_butter_is_no_milk_in_german():
    assert check(food("Zucker, Kakaobutter"), "milk").verdict == "clear"


def test_a_bengali_name_for_an_allergen_counts():
    assert check(food("Chingri, shorshe paste, coconut, haldi, salt"), "mustard").verdict == "contains"


@pytest.mark.parametrize("strength", ["Alc 4.8% vol", "4.8% vol", "ABV 5%"])
def test_a_stated_strength_is_alcohol(strength):
    assert check_diet(food(f"Water, barley malt, hops, yeast. {strength}"), "no alcohol").verdict == "contains"


@pytest.mark.parametrize("rest", ["roasted jordnötter", "pectin. May contain jordnötter", "ost", "vete"])
def test_an_allergen_in_a_language_that_code_does_not_read_leaves_the_list_unknown(rest):
    assert cannot_be_read(food(f"{LONG}, {LONG}, {rest}"))


@pytest.mark.parametrize("item", ["zemesrieksti", "maziwa", "kviesi", "cnau daear"])
def test_an_item_spelled_as_another_language_spells_is_unknown_though_no_list_has_it(item):
    assert cannot_be_read(food(f"{LONG}, {LONG}, {item}"))
