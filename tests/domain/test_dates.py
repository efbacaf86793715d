from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.domain.business import Business, RecordField
from regulars.domain.dates import period, resolve
from regulars.domain.field_values import read_value

NOW = datetime(2027, 3, 19, 16, tzinfo=ZoneInfo("Europe/London"))  # A Friday.


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("By August", "2027-08-01"),
        ("by March", "2027-03-31"),
        ("in January", "2028-01-01"),
        ("end of August", "2027-08-31"),
        ("by the end of the month", "2027-03-31"),
        ("this Friday", "2027-03-19"),
        ("next Friday", "2027-03-26"),
        ("on Tuesday", "2027-03-23"),
        ("next week", "2027-03-22"),
        ("in 2 weeks", "2027-04-02"),
        ("the 5th", "2027-04-05"),
        ("March 2nd", "2028-03-02"),
        ("29 February 2028", "2028-02-29"),
        ("2027-05-01", "2027-05-01"),
        ("in an hour", "2027-03-19T17:00:00+00:00"),
        ("at 9am", "2027-03-20T09:00:00+00:00"),
        ("tomorrow morning", "2027-03-20T09:00:00+00:00"),
        ("April 2 at 5:30 pm", "2027-04-02T17:30:00+01:00"),
        ("tomorrow at 5", "2027-03-20T17:00:00+00:00"),
    ],
)
def test_a_deadline_looks_ahead(phrase, expected):
    assert resolve(phrase, NOW, ahead=True).isoformat() == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("yesterday", "2027-03-18"), ("Monday", "2027-03-15"), ("last Friday", "2027-03-12"), ("Dec 24", "2026-12-24")],
)
def test_an_expenses_date_looks_back(phrase, expected):
    assert resolve(phrase, NOW, ahead=False).isoformat() == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("this month", "2027-03-01 2027-03-31"),
        ("last week", "2027-03-08 2027-03-14"),
        ("in December", "2026-12-01 2026-12-31"),
        ("the last 7 days", "2027-03-13 2027-03-19"),
        ("2026", "2026-01-01 2026-12-31"),
        ("January to February", "2027-01-01 2027-02-28"),
    ],
)
def test_a_period_has_a_first_and_a_last_day(phrase, expected):
    assert " ".join(map(str, period(phrase, NOW.date()))) == expected


@pytest.mark.parametrize(
    ("said", "expected"), [("120", "120.00"), ("$1,200.5", "1200.50"), ("12,50 €", "12.50"), ("-5", "-5.00")]
)
def test_money_is_a_decimal(said, expected):
    assert read_value(RecordField(type="money"), said, Business(name="x"), NOW) == expected


WORDS = ["by", "next", "end of", "in", "99999999999", "31", "feb", "13:70", "5pm", "weeks", "0001-01-01", "/", "k", "-"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["deadline", "date", "money", "currency"]), st.lists(st.sampled_from(WORDS) | st.text(max_size=4))
)
def test_any_phrase_gives_a_value_or_a_reason(kind, parts):
    try:
        outcome = read_value(RecordField(type=kind), " ".join(parts), Business(name="x"), NOW)
    except ValueError as error:
        outcome = str(error)
        assert outcome.startswith(("I ", "it "))
    assert outcome
