import pytest

from regulars.domain.candidates import Safety
from regulars.domain.catalog import Catalog
from regulars.domain.guardrail import Evidence, breaches
from regulars.domain.products import Product, Variant

APOSTROPHES = ["'", "’", "‘", "ʼ", "`", "´", "＇", "′", ""]


def is_stopped(name, written):
    banned = Product(id="p1", name=name, variants=(Variant(price=9),), allergens=("peanuts",))
    evidence = Evidence(catalog=Catalog([banned]), safety=Safety(bans=("peanuts",)))
    return "product" in {breach.kind for breach in breaches(f"Maybe {written} would suit.", evidence)}


@pytest.mark.parametrize("name", ["Baker{}s surprise box", "O{}Brien bar", "L{}éclair d{}or"])
def test_a_banned_name_is_stopped_in_any_case_and_with_any_apostrophe(name):
    for listed in APOSTROPHES:
        for written in APOSTROPHES:
            for case in (str.upper, str.lower, str.title):
                assert is_stopped(name.replace("{}", listed), case(name.replace("{}", written))), (listed, written)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Baker's box", "ＢＡＫＥＲ＇Ｓ ＢＯＸ"),
        ("Ｂａｋｅｒ＇ｓ box", "baker's box"),
        ("Fıstık bar", "FISTIK BAR"),
        ("Süße Grüße", "SÜSSE GRÜSSE"),
        ("Cœur fondant", "COEUR FONDANT"),
        ("Crunch™ bar", "CRUNCH™ BAR"),
        ("Éclair royal", "L’ÉCLAIR ROYAL"),
        ("Baker's box", "‘BAKER’S BOX’"),
    ],
)
def test_a_banned_name_is_stopped_in_any_form(name, written):
    assert is_stopped(name, written)
