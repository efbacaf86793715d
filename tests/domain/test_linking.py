import pytest

from regulars.domain.customers import Customer
from regulars.domain.linking import Side, joined_profile, names


def on_file(**fields):
    return Side(fields.get("name", ""), Customer(id="u", **fields))


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        (Side(""), Side("Lu")),
        (Side("lulu_92"), Side("Lucia")),
        (Side("Lu 🌸"), Side("李娜")),
        (Side("Sunny Days"), on_file(name="Lucia")),
        (on_file(name="Lu"), on_file(name="Lucia Perez")),
    ],
)
def test_a_real_name_is_the_default_whichever_record_has_it(worse, better):
    assert names([worse, better])[0] == names([better, worse])[0] == better.name


@pytest.mark.parametrize(
    ("one", "other", "picks", "kept"),
    [
        (("a@x.com", True), ("b@x.com", None), {}, ("a@x.com", True)),
        (("a@x.com", True), ("b@x.com", None), {"email": "b@x.com"}, ("b@x.com", None)),
        (("", True), ("b@x.com", None), {}, ("b@x.com", None)),
        (("a@x.com", True), ("a@x.com", False), {}, ("a@x.com", True)),
        (("a@x.com", True), ("a@x.com", False), {"email_consent": "no"}, ("a@x.com", False)),
        (("a@x.com", True), ("a@x.com", False, True), {}, ("a@x.com", False)),
    ],
)
def test_consent_stays_with_its_address(one, other, picks, kept):
    sides = [on_file(**dict(zip(("email", "email_consent", "unsubscribed"), e, strict=False))) for e in (one, other)]
    for order in (sides, sides[::-1]):
        joined = joined_profile(order, picks)
        assert (joined.email, joined.email_consent) == kept
