from decimal import Decimal

import pytest

from regulars.domain.allergens import Finding
from regulars.domain.diets.products import check_diet, is_labelled
from regulars.domain.products import Product, Variant


def food(name="Treat", **fields):
    return Product(id="p", name=name, **fields)


@pytest.mark.parametrize(
    ("diet", "ingredients", "verdict"),
    [
        ("vegan", "oats, honey", "contains"),
        ("vegan", "beeswax, cotton wick", "contains"),
        ("vegan", "merino wool", "contains"),
        ("vegan", "zucchero, miele", "contains"),
        ("vegan", "vegetarian cheese", "contains"),
        ("vegan", "vegan butter, sugar", "clear"),
        ("vegan", "Sugar, cocoa. May contain traces of milk.", "clear"),
        ("vegan", "faux leather", "clear"),
        ("vegan", "cukier, miód", "unknown"),
        ("vegetarian", "rice, anchovies", "contains"),
        ("vegetarian", "sugar, gelatine", "contains"),
        ("vegetarian", "Hähnchenbrust, Salz", "contains"),
        ("vegetarian", "kip, zout", "contains"),
        ("vegetarian", "鸡肉、盐", "contains"),
        ("vegetarian", "鸡蛋、肉桂", "clear"),
        ("vegetarian", "plant-based chicken, rice", "clear"),
        ("vegetarian", "coconut meat, beef tomatoes", "clear"),
        ("vegetarian", "sugar, colour (E120)", "may_contain"),
        ("vegetarian", "basil, parmesan", "may_contain"),
        ("vegetarian", "milk, vegetarian rennet", "clear"),
        ("pescatarian", "salmon, fish gelatine", "clear"),
        ("pescatarian", "salmon, turkey bacon", "contains"),
        ("no pork", "farine, lardons", "contains"),
        ("no pork", "turkey bacon, salt", "clear"),
        ("no pork", "sugar, gelatine", "may_contain"),
        ("no pork", "sugar, beef gelatine", "clear"),
        ("no beef", "veal, salt", "contains"),
        ("no beef", "beef tomato, salt", "clear"),
        ("halal", "raisins, rum", "contains"),
        ("halal", "chicken, rice", "may_contain"),
        ("halal", "halal chicken, pork", "contains"),
        ("halal", "halal chicken, beef", "may_contain"),
        ("halal", "non-halal chicken", "may_contain"),
        ("halal", "sugar, halal beef gelatine", "clear"),
        ("kosher", "prawns, rice", "contains"),
        ("kosher", "beef, kosher salt", "may_contain"),
        ("kosher", "kosher beef, cheese", "may_contain"),
        ("no alcohol", "stilton, port", "contains"),
        ("no alcohol", "root beer, red wine vinegar, sugar alcohol, vanilla extract", "clear"),
        ("no alcohol", "alcohol-free beer", "clear"),
        ("gluten-free", "rye flour, salt", "contains"),
        ("dairy-free", "Sugar. May contain milk.", "may_contain"),
    ],
)
def test_a_diet_is_read_from_the_ingredients(diet, ingredients, verdict):
    assert check_diet(food(ingredients=ingredients), diet).verdict == verdict


def test_what_is_listed_beats_a_tag():
    cake = food("Vegan cake", tags=("vegan",), ingredients="flour, eggs")
    assert check_diet(cake, "vegan") == Finding("contains", "ingredients", "eggs")


def test_the_business_settles_what_is_only_often_forbidden():
    assert check_diet(food(tags=("Halal",), ingredients="chicken, gelatine"), "halal") == Finding("clear")
    assert check_diet(food(tags=("vegan",)), "dairy-free") == Finding("clear")


def test_the_business_may_say_that_it_does_not_suit():
    sweets = food(ingredients="sugar", description="Not suitable for vegetarians.")
    assert check_diet(sweets, "vegan").verdict == "may_contain"


def test_declared_allergens_prove_nothing_about_meat():
    pie = food(allergens=("eggs",))
    assert [check_diet(pie, diet).verdict for diet in ("vegetarian", "dairy-free")] == ["unknown", "clear"]


@pytest.mark.parametrize(
    ("fields", "diet"),
    [
        ({"tags": ("#GlutenFree",)}, "gluten-free"),
        ({"name": "Vegan brownie"}, "no pork"),
        ({"name": "Tarta vegana"}, "vegetarian"),
        ({"category": "Halal"}, "no alcohol"),
        ({"description": "Rich and dark. Suitable for vegans."}, "vegan"),
        ({"description": "This cake is vegan and gluten-free."}, "gluten-free"),
    ],
)
def test_the_business_labels_a_product(fields, diet):
    assert is_labelled(food(**fields), diet)


@pytest.mark.parametrize(
    ("fields", "diet"),
    [
        ({"tags": ("not vegan",)}, "vegan"),
        ({"tags": ("Vegan: no",)}, "vegan"),
        ({"tags": ("non-vegetarian",)}, "vegetarian"),
        ({"tags": ("vegetarian",)}, "vegan"),
        ({"tags": ("vegan",)}, "halal"),
        ({"name": "Pie with vegan cream"}, "vegan"),
        ({"name": "Veggie supreme"}, "vegetarian"),
        ({"name": "Kosher salt pretzel"}, "kosher"),
        ({"description": "Vegan option available."}, "vegan"),
        ({"description": "Can be made vegan."}, "vegan"),
        ({"description": "The icing is vegan."}, "vegan"),
        ({"description": "Loved by vegans."}, "vegan"),
        ({"description": "No apto para veganos."}, "vegan"),
        ({"variants": (Variant(name="Vegan", price=Decimal(3)),)}, "vegan"),
    ],
)
def test_a_mention_is_not_a_label(fields, diet):
    assert not is_labelled(food(**fields), diet)
