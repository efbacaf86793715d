CATALOG = """name,price,ingredients
Orzeszki,3,"orzeszki ziemne, sól"
Halva,4,"арахис, сахар"
Toffee,2,"sugar, butter"
Mug,9,
"""
WARNING = "2 products list ingredients or allergens in a language or in words that Regulars cannot read"


def test_push_import_and_doctor_count_the_products_that_cannot_be_read(owner):
    owner.writes("mine/business.toml", 'name = "Mine"')
    owner.writes("mine/catalog.csv", CATALOG)
    owner.sets(regulars_business="mine")
    for command in (["push"], ["import", "catalog", "mine/catalog.csv"], ["doctor"]):
        said = " ".join(owner.runs(*command).text.split())
        assert f"{WARNING} (Orzeszki; Halva)" in said, command
        assert "not offered to a customer with an allergy" in said
