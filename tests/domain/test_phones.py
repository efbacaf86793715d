import pytest

from regulars.domain.phones import e164, id_spellings, spellings


@pytest.mark.parametrize(
    "same",
    [
        ["+525512345678", "+5215512345678"],
        ["+5531987654321", "+553187654321"],
        ["+5491123456789", "+541123456789"],
        ["+2250707123456", "+22507123456"],
        ["+2250545123456", "+22545123456"],
        ["+2250102123456", "+22502123456"],
        ["+2290197123456", "+22997123456"],
        ["+237671234567", "+23771234567"],
        ["+24166123456", "+24106123456", "+2416123456"],
        ["+24177123456", "+24107123456", "+2417123456"],
    ],
)
def test_each_spelling_of_a_mobile_number_leads_to_the_others_and_can_be_imported(same):
    for number in same:
        assert spellings(number) == same
        assert e164(number, "US") in same
        assert f"whatsapp:{same[0][1:]}" in id_spellings(f"whatsapp:{number[1:]}")


@pytest.mark.parametrize(
    "number",
    ["+12025550142", "+553132345678", "+5531932345678", "+2250507123456", "+2252721234567", "+237222123456", ""],
)
def test_a_landline_or_a_newer_number_has_no_second_spelling(number):
    assert spellings(number) == [number]


@pytest.mark.parametrize("name", ["5215512345678", "messenger:5215512345678", "u1"])
def test_an_id_that_only_looks_like_a_number_has_no_second_spelling(name):
    assert id_spellings(name) == [name]


def test_whatsapps_id_is_read_without_its_plus():
    assert e164("5215512345678", "MX") == e164("5215512345678", "US") == "+525512345678"
