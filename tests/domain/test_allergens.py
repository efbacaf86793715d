from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.domain.allergens import Finding, bans_for, check
from regulars.domain.allergens.findings import cannot_be_read
from regulars.domain.allergens.lexicon import lexicon, mentions, phrases_in, tokens
from regulars.domain.languages import by_language
from regulars.domain.products import Product, Variant

NUTS = ("tree nuts", "peanuts")


def food(name="Treat", **fields):
    return Product(id="p", name=name, **fields)


@pytest.mark.parametrize(
    ("thing", "bans"),
    [
        ("nuts", NUTS),
        ("Nut allergy", NUTS),
        ("Nussallergie", NUTS),
        ("tree-nuts", ("tree nuts",)),
        ("Brazil nuts", ("tree nuts",)),
        ("peanut butter", ("peanuts",)),
        ("penuts", ("peanuts",)),
        ("花生", ("peanuts",)),
        ("芒果过敏", ("mango",)),
        ("coeliac", ("gluten",)),
        ("wheat", ("wheat",)),
        ("lactose intolerant", ("milk",)),
        ("Œufs", ("eggs",)),
        ("seafood", ("fish", "crustaceans", "molluscs")),
        ("shell fish", ("crustaceans", "molluscs")),
        ("Coconut", ("coconut",)),
        ("Lavender oil", ("lavender",)),
        ("nutmeg", ("nutmeg",)),
        ("sulfates", ("sulphate",)),
        ("eggs; kiwi and sesame (severe)", ("eggs", "kiwi", "sesame")),
        ("sesame kiwi", ("sesame", "kiwi")),
        *((nothing, ()) for nothing in ("", "none", "N/A", "-", "No known allergies", "allergies", "0")),
    ],
)
def test_a_thing_stands_for_canonical_bans(thing, bans):
    assert bans_for(thing) == bans


WORDS = (
    "nut free milk cocoa butter oil kiwi fruit allergy and , 芒 果 过敏 e 220 none penut sea food red 40 ß n / a keine"
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=6), max_size=4).map(" ".join))
def test_a_ban_stands_for_itself(thing):
    for ban in bans_for(thing):
        assert bans_for(ban) == (ban,)


@pytest.mark.parametrize(
    ("ingredients", "ban"),
    [
        ("sugar, WHEY powder", "milk"),
        ("cocoa, butter", "milk"),
        ("lactose-free milk", "milk"),
        ("no nuts, milk chocolate", "milk"),
        ("Contains milk and gluten free oats", "milk"),
        ("eggs free range", "eggs"),
        ("boneless, skinless salmon", "fish"),
        ("marzipan", "nuts"),
        ("almond milk", "tree nuts"),
        ("mixed nuts", "peanuts"),
        ("tahini", "sesame"),
        ("semolina", "coeliac"),
        ("king prawns", "seafood"),
        ("preservative (E223)", "sulphites"),
        ("sodium metabisulphite", "sulphites"),
        ("sucre, œufs frais", "eggs"),
        ("harina de trigo", "gluten"),
        ("Zucker, Vollmilchpulver", "milk"),
        ("Haselnusskerne", "tree nuts"),
        ("白砂糖、花生酱", "peanuts"),
        ("dried strawberries", "strawberry"),
        ("100% merino", "wool"),
    ],
)
def test_an_allergen_is_found_by_its_derivatives(ingredients, ban):
    assert check(food(ingredients=ingredients), ban).verdict == "contains"


@pytest.mark.parametrize(
    ("ingredients", "ban"),
    [
        ("nutmeg, butternut squash, coconut, water chestnuts", "nuts"),
        ("Kokosnuss, Muskatnuss, noix de coco", "nuts"),
        ("cashew nuts", "peanuts"),
        ("eggplant", "eggs"),
        ("buckwheat flour, rice flour, Buchweizenmehl", "gluten"),
        ("gluten-free oats", "gluten"),
        ("barley", "wheat"),
        ("cocoa butter, peanut butter, coconut milk, cream of tartar, Milchsäure", "milk"),
        ("sunflower lecithin", "soy"),
        ("shellfish", "fish"),
    ],
)
def test_a_lookalike_is_not_the_allergen(ingredients, ban):
    assert check(food(ingredients=ingredients), ban) == Finding("clear")


@pytest.mark.parametrize(
    "claim", ["nut-free", "#NutFree", "No nuts", "Free from eggs, nuts and soy.", "It is nut and egg free.", "nussfrei"]
)
def test_a_free_from_claim_is_no_nut_and_no_proof(claim):
    assert check(food(tags=(claim,), ingredients="sugar"), "nuts").verdict == "clear"
    assert check(food(tags=(claim,)), "nuts").verdict == "unknown"


@pytest.mark.parametrize(
    ("fields", "finding"),
    [
        ({"allergens": ("eggs", "tree-nuts")}, Finding("contains", "allergens", "tree nuts")),
        ({"name": "Pistachio Slice", "allergens": ("none",)}, Finding("contains", "name", "pistachio")),
        ({"tags": ("#WalnutCake",)}, Finding("contains", "tags", "walnut")),
        ({"description": "Topped with pralines."}, Finding("contains", "description", "pralines")),
        ({"may_contain": ("almonds",)}, Finding("may_contain", "may_contain", "almonds")),
        ({"ingredients": "Sugar. May contain nuts."}, Finding("may_contain", "ingredients", "nuts")),
        ({"description": "We cannot guarantee it is nut-free."}, Finding("may_contain", "description", "nut")),
        ({"variants": (Variant(name="Pecan", price=Decimal(3)),)}, Finding("may_contain", "variants", "pecan")),
        ({"allergens": ("none",)}, Finding("clear")),
        ({"allergens": ("eggs", "milk")}, Finding("clear")),
        ({"allergens": ("No nuts",)}, Finding("clear")),
    ],
)
def test_every_field_is_read_and_named(fields, finding):
    assert check(food(**fields), "tree nuts") == finding


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"may_contain": ("soy",)},
        {"allergens": ("n/a",)},
        {"allergens": ("gluten-free",)},
        {"allergens": ("gid://shopify/Metaobject/81",)},
        {"ingredients": "See packaging"},
        {"ingredients": "sugar, cocoa, " * 20 + "topping (sugar, van"},
    ],
)
def test_what_does_not_tell_is_unknown(fields):
    assert check(food(**fields), "nuts").verdict == "unknown"


def test_a_dish_counts_only_as_an_ingredient_that_is_not_spelled_out():
    assert check(food(ingredients="sugar, biscuit pieces"), "gluten").verdict == "may_contain"
    assert check(food(ingredients="sugar, biscuit (rice flour, oil)"), "gluten").verdict == "clear"
    assert check(food("Cake stand", allergens=("none",)), "gluten").verdict == "clear"


@pytest.mark.parametrize(
    "flour",
    ["rye flour", "barley flour", "oat flour", "farine de seigle", "harina de avena", "farinha de centeio"],
)
def test_a_flour_that_is_not_wheat_may_still_hold_gluten(flour):
    loaf = food(ingredients=f"{flour}, yeast, salt")
    assert (check(loaf, "coeliac").verdict, check(loaf, "wheat").verdict) == ("contains", "clear")


def listed(lists, *keys):
    entries = lexicon(lists).entries
    return {
        ban: {phrase for entry in entries[ban] for key in keys for phrase in phrases_in(entry.get(key, ""))}
        for ban in entries
    }


def parts(phrase):
    return {phrase[start:end] for start in range(len(phrase)) for end in range(start + 1, len(phrase) + 1)}


@pytest.mark.parametrize("lists", ["allergens", "foods"])
def test_no_exception_for_one_ban_hides_a_word_of_another(lists):
    words, exceptions = listed(lists, "names", "words"), listed(lists, "unlike")
    tried = 0
    for phrase in set().union(*exceptions.values()):
        found = {mention.ban for mention in lexicon(lists).mentions(phrase)}
        named = {ban for ban in words if parts(phrase) & words[ban] and not parts(phrase) & exceptions[ban]}
        assert named <= found, phrase
        tried += len(named)
    assert tried > 30


@pytest.mark.parametrize("lists", ["allergens", "foods"])
def test_every_word_is_found_for_its_ban_and_for_each_that_includes_it(lists):
    entries = lexicon(lists).entries
    for ban, phrases in listed(lists, "names", "words").items():
        wider = {other for other in entries if any(ban in entry.get("includes", ()) for entry in entries[other])}
        for phrase in phrases:
            assert {ban, *wider} <= {mention.ban for mention in lexicon(lists).mentions(phrase)}, phrase


@pytest.mark.parametrize("lists", ["allergens", "foods"])
def test_every_language_has_every_table(lists):
    tables = by_language(lists)
    assert set(tables) == set(by_language("labels")) == set(by_language("ingredients"))
    assert all(set(table) == set(tables["en"]) for table in tables.values())


@pytest.mark.parametrize(
    ("ingredients", "ban"),
    [
        ("amendoim, sal", "peanuts"),
        ("arroz cozido no leite", "milk"),
        ("polvo, azeite, alho", "molluscs"),
        ("zucchero, nocciole", "tree nuts"),
        ("pane, olio, sale", "gluten"),
        ("pinda's, zout", "peanuts"),
        ("suiker, room", "milk"),
        ("vis, zout", "fish"),
        ("gemengde noten", "tree nuts"),
        ("suiker, vollemelkpoeder", "milk"),
        ("jaggery, moongphali", "peanuts"),
        ("jaggery, til", "sesame"),
        ("jaggery, sesame", "til"),
        ("oil, rai, salt", "mustard"),
        ("suji, sugar", "gluten"),
        ("khoya, sugar", "milk"),
        ("akhrot", "tree nuts"),
        ("卵、砂糖", "eggs"),
    ],
)
def test_an_allergen_is_found_in_each_language(ingredients, ban):
    assert check(food(ingredients=ingredients), ban).verdict == "contains"


@pytest.mark.parametrize(
    ("ingredients", "ban"),
    [
        ("besan, salt", "gluten"),
        ("besan flour, salt", "wheat"),
        ("cacao en polvo, azúcar", "molluscs"),
        ("sugar, water. Store at room temperature", "milk"),
        ("arroz, sal. Sem glúten", "gluten"),
        ("riso, sale. Senza glutine", "gluten"),
        ("rijst, zout. Glutenvrij", "gluten"),
    ],
)
def test_a_word_is_read_in_the_language_of_its_list(ingredients, ban):
    assert check(food(ingredients=ingredients), ban) == Finding("clear")


@pytest.mark.parametrize("message", ["open til tomorrow", "a window pane", "vis-à-vis", "gute Noten", "any room, Rai?"])
def test_a_label_word_means_nothing_in_a_message(message):
    assert mentions(tokens(message)) == []


@pytest.mark.parametrize(
    "ingredients",
    [
        "orzeszki ziemne, sól",
        "orzechy, cukier, kakao",
        "yer fıstığı, tuz",
        "jordnötter, salt",
        "socker, kakao, salt, aroma, emulgator, mandlar",
        "sukker, kakao, salt, aroma, emulgator, jordnødder",
        "kacang tanah, garam",
        "orz, sare",
        "farina de blat, sucre, oli, sal, cacauets",
        "maapähkinä, suola",
        "földimogyoró, só",
        "đậu phộng, muối",
        "karanga, chumvi",
        "арахис, соль",
        "φιστίκια, αλάτι",
        "فول سوداني، ملح",
        "मूंगफली, नमक",
        "ถั่วลิสง, เกลือ",
        "땅콩, 소금",
        "ピーナッツ、食塩",
        "砂糖、小豆、くるみ",
        "小豆、砂糖、食塩",
        "sugar, cocoa, vanilla, salt, kacang tanah",
        "sugar, cocoa, vanilla, rice, corn, water, oil, salt, арахис",
        "sugar, salt\norzeszki ziemne, sól",
        "sugar, cocoa, salt, " * 10 + "kacang tanah, gula merah, garam",
        "12345",
    ],
)
def test_a_list_that_code_cannot_read_is_unknown(ingredients):
    product = food(ingredients=ingredients)
    assert (check(product, "peanuts").verdict, cannot_be_read(product)) == ("unknown", True)


@pytest.mark.parametrize(
    "ingredients",
    [
        "Strong white flour, water, sourdough starter, sea salt",
        "Sugar, E330, E471",
        "farine de blé, beurre, sucre, œufs, sel",
        "tomates, aceite de oliva virgen extra, ajo, sal",
        "Weizenmehl, Rohrzucker, Sonnenblumenöl, Backtriebmittel: Natriumcarbonate, Meersalz",
        "farinha de trigo, açúcar, ovos, fermento",
        "semola di grano duro, acqua",
        "tarwebloem, rietsuiker, zonnebloemolie, zeezout",
        "小麦粉、白砂糖、植物油、食用盐",
        "Aqua, Glycerin, Cetearyl Alcohol, Butyrospermum Parkii Butter, Phenoxyethanol, Tocopherol, Parfum, Linalool",
        "merino wool",
        "beeswax, lavender oil, cotton wick",
        "Ingredients: sugar, cocoa, salt. Składniki: cukier, kakao, sól",
    ],
)
def test_an_ordinary_list_is_read(ingredients):
    product = food(ingredients=ingredients)
    assert (check(product, "peanuts").verdict, cannot_be_read(product)) == ("clear", False)


@pytest.mark.parametrize("allergens", [("orzeszki",), ("арахис",), ("gluten", "jordnötter"), ("gluten i orzechy",)])
def test_a_declared_allergen_that_code_cannot_read_could_be_any(allergens):
    product = food(allergens=allergens)
    assert (check(product, "peanuts").verdict, cannot_be_read(product)) == ("unknown", True)
    assert check(product.replace(ingredients="sugar, salt"), "peanuts").verdict == "unknown"


def test_what_is_found_in_an_unread_list_still_counts():
    assert check(food(ingredients="cukier, sól, tahini"), "sesame").verdict == "contains"
