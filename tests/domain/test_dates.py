from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.domain.business import Business, RecordField
from regulars.domain.dates import AlreadyPassed, Ambiguous, SeveralReadings, When, period, read_when, resolve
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
        ("Friday", "2027-03-19"),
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
        ("tonight at 9", "2027-03-19T21:00:00+00:00"),
        ("tonight at 12", "2027-03-20T00:00:00+00:00"),
        ("today at 9", "2027-03-19T21:00:00+00:00"),
        ("2:30 in the afternoon", "2027-03-20T14:30:00+00:00"),
        ("Monday before 5pm", "2027-03-22T17:00:00+00:00"),
        ("Friday at 9am", "2027-03-26T09:00:00+00:00"),
        ("this afternoon", "2027-03-19"),
        ("by Tuesday at the latest", "2027-03-23"),
        ("2027-05-01T09:00+02:00", "2027-05-01T08:00:00+01:00"),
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


@pytest.mark.parametrize(
    ("phrase", "readings"),
    [
        ("tomorrow at 9", "2027-03-20T09:00:00+00:00 2027-03-20T21:00:00+00:00"),
        ("04/05", "2027-04-05 2027-05-04"),
    ],
)
def test_an_unclear_deadline_is_not_guessed(phrase, readings):
    with pytest.raises(SeveralReadings) as unclear:
        resolve(phrase, NOW, ahead=True)
    assert " ".join(reading.isoformat() for reading in unclear.value.readings) == readings


@pytest.mark.parametrize(("country", "expected"), [("US", "2027-04-05"), ("GB", "2027-05-04")])
def test_the_country_settles_a_date_in_figures(country, expected):
    assert read_value(RecordField(type="deadline"), "04/05", Business(name="x", country=country), NOW) == expected


def test_a_businesss_own_default_is_never_asked_about():
    field = RecordField(type="deadline")
    assert read_value(field, "next Saturday", Business(name="x"), NOW, may_ask=False) == "2027-03-20"


@pytest.mark.parametrize("phrase", ["yesterday", "today at 9am", "this morning", "2 hours ago", "2027-03-19 15:59"])
def test_a_deadline_is_never_in_the_past(phrase):
    with pytest.raises(AlreadyPassed):
        resolve(phrase, NOW, ahead=True)


@pytest.mark.parametrize(
    ("now", "phrase", "expected"),
    [
        ("2027-03-27T20:00Z", "in 12 hours", "2027-03-28T09:00:00+01:00"),
        ("2027-10-30T19:00Z", "in 12 hours", "2027-10-31T07:00:00+00:00"),
        ("2027-10-31T00:30Z", "in an hour", "2027-10-31T01:30:00+00:00"),
        ("2027-03-27T20:00Z", "tomorrow at 1:30am", "2027-03-28T02:30:00+01:00"),
        ("2027-10-30T19:00Z", "tomorrow at 1:30am", "2027-10-31T01:30:00+01:00"),
        ("2027-10-31T00:45Z", "at 1:30am", "2027-10-31T01:30:00+00:00"),
    ],
)
def test_a_change_of_the_clocks_is_allowed_for(now, phrase, expected):
    assert resolve(phrase, datetime.fromisoformat(now).astimezone(NOW.tzinfo), ahead=True).isoformat() == expected


def test_tonight_said_after_midnight_may_be_either_night():
    with pytest.raises(SeveralReadings) as unclear:
        resolve("tonight at 1", NOW.replace(hour=0), ahead=True)
    assert [reading.day for reading in unclear.value.readings] == [19, 20]


WEDNESDAY = datetime(2027, 3, 17, 10, tzinfo=NOW.tzinfo)
OPEN = (time(9), time(18))


def brief(found):
    """Up to four days, or else the first, the last and how many. Then the times."""
    if isinstance(found, Ambiguous):
        return " | ".join(map(brief, found.readings))
    days = [f"{day.day}/{day.month}" for day in found.days]
    marks = {"=": found.exact, ">": found.earliest, "<": found.latest}
    times = [f"{mark}{clock:%H:%M}" for mark, clock in marks.items() if clock]
    return " ".join((days if len(days) < 5 else [f"{days[0]}..{days[-1]}({len(days)})"]) + times)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("asap", ""),
        ("any time", ""),
        ("Tuesday or Thursday", "18/3 23/3"),
        ("Thu to Sat", "18/3 19/3 20/3"),
        ("Mon to Wed", "17/3 22/3 23/3 24/3"),
        ("this weekend", "20/3 21/3"),
        ("next week", "22/3..28/3(7)"),
        ("next Tuesday", "23/3"),
        ("any weekday", "17/3..11/5(40)"),
        ("not Friday", "17/3..11/5(48)"),
        ("any day but Wednesday", "18/3..11/5(48)"),
        ("next week but not Monday", "23/3..28/3(6)"),
        ("the week after next", "29/3..4/4(7)"),
        ("in two weeks", "31/3"),
        ("Tuesday in two weeks", "30/3"),
        ("a week on Friday", "26/3"),
        ("early next week", "22/3 23/3 24/3"),
        ("end of the month", "25/3..31/3(7)"),
        ("the twenty-first", "21/3"),
        ("April 3-5", "3/4 4/4 5/4"),
        ("3 or 6 April", "3/4 6/4"),
        ("first Monday in April", "5/4"),
        ("this Saturday, March 20", "20/3"),
        ("Friday or before", "17/3 18/3 19/3"),
        ("2027-04-02T15:30", "2/4 =15:30"),
        ("March 23 10 am", "23/3 =10:00"),
        ("Saturday morning", "20/3 <11:59"),
        ("Saturday pm", "20/3 >12:00 <16:59"),
        ("lunchtime", ">12:00 <13:59"),
        ("after work next week", "22/3..28/3(7) >17:00"),
        ("first thing", "<10:00"),
        ("not mornings", ">12:00"),
        ("at 3", "=15:00"),
        ("quarter to four", "=15:45"),
        ("2.30pm", "=14:30"),
        ("after 3 on Friday", "19/3 >15:00"),
        ("before noon", "<11:59"),
        ("before 7", "<18:59"),
        ("3pm at the latest", "<15:00"),
        ("between 2 and 4", ">14:00 <16:00"),
        ("Friday 11-2pm", "19/3 >11:00 <14:00"),
        ("around 11", ">10:30 <11:30"),
        ("not before 10", ">10:00"),
        ("Tuesday or Thursday next week after 3", "23/3 25/3 >15:00"),
        ("next Friday", "19/3 | 26/3"),
        ("at 7", "=07:00 | =19:00"),
        ("05/04", "5/4 | 4/5"),
        ("Friday 20 March", "20/3 | 19/3"),
        ("ten to five", "=16:50 | >10:00 <17:00"),
        ("Tuesday morning or Thursday at 2", "23/3 <11:59 | 18/3 =14:00"),
    ],
)
def test_a_wish_for_an_appointment_is_read(phrase, expected):
    assert brief(read_when(phrase, WEDNESDAY, locale="en_GB", open_hours=OPEN)) == expected


@pytest.mark.parametrize(
    "phrase",
    [
        "",
        "Saturday with Jo",
        "3pm EST",
        "not Friday morning",
        "not Friday, Saturday",
        "no, Tuesday",
        "any day next week but Friday or so",
        "next week but Tuesday is best",
        "30 February",
        "25:00",
        "9am in the evening",
        "in 1.5 hours",
        "12.05",
        "Saturday 下午",
    ],
)
def test_a_phrase_is_read_whole_or_not_at_all(phrase):
    assert read_when(phrase, WEDNESDAY, locale="en_GB", open_hours=OPEN) is None


def test_without_hours_a_bare_time_is_asked_about():
    assert brief(read_when("at 3", WEDNESDAY, locale="en_US")) == "=03:00 | =15:00"


def test_a_wish_is_stored_and_says_which_starts_fit():
    when = When.model_validate_json(read_when("Friday before noon", WEDNESDAY, locale="en_US").model_dump_json())
    starts = [NOW.replace(hour=11, minute=45), NOW.replace(hour=12), NOW.replace(day=20, hour=9)]
    assert [when.fits(start) for start in starts] == [True, False, False]


PIECES = """next|last|this|not|or|to|and|after|by|between|around|early|end of|in|at|ago|0|3|12|31st|0000|9999|2:30|pm|am
|Friday|Sundays|weekend|week|month|year|days|hours|May|today|tonight|morning|midnight|quarter to|03/04|9999-12-31"""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=4), st.integers(0, 24 * 366))
def test_no_words_give_a_deadline_in_the_past_or_an_empty_wish(pieces, hours):
    phrase, now = " ".join(pieces), (NOW.astimezone(UTC) + timedelta(hours=hours)).astimezone(NOW.tzinfo)
    found = read_when(phrase, now, locale="en_US", open_hours=OPEN)
    for when in found.readings if isinstance(found, Ambiguous) else filter(None, [found]):
        assert (when.earliest or time.min) <= (when.latest or time.max)
    try:
        due = resolve(phrase, now, ahead=True)
    except ValueError:
        return
    assert due.timestamp() > now.timestamp() if isinstance(due, datetime) else due >= now.date()


def test_a_long_choice_of_times_gives_each_reading_once():
    phrase = " or ".join(map(str, range(1, 12))) + " tomorrow"
    assert len(read_when(phrase, WEDNESDAY, locale="en_US").readings) == 22
