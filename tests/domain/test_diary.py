from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from regulars.adapters.business_folder import example_folder, read_business
from regulars.domain.business import Business
from regulars.domain.diary import Booked, Outside, Reason, Schedule, Span, StaffDay, quote
from regulars.domain.errors import BadInput
from regulars.domain.versions import differences, with_changes

SALON = read_business(example_folder("salon"))
LONDON = ZoneInfo("Europe/London")
NOW = datetime(2027, 3, 15, 10, tzinfo=UTC)  # A Monday.


def at(text):
    return datetime.fromisoformat(f"2027-{text}").replace(tzinfo=LONDON)


def test_the_diarys_keys_survive_being_stored_and_merged():
    assert Business.model_validate_json(SALON.model_dump_json(exclude_defaults=True)) == SALON
    assert with_changes(Business(name="x"), differences(None, SALON)) == SALON


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ('[hours]\ntue = ["9-5"]', "hours.tue: .* no range"),
        ('[hours]\ntue = ["09:00-05:00"]', "hours.tue: .* must end after"),
        ('[hours.dates]\n"25/12" = []', "hours.dates.25/12: .* no date"),
        ('[services.cut]\nname = "Cut"', "services.cut: give `minutes`"),
        ('[diary]\ndeposit = "120%"', "diary.deposit: write an amount"),
        ('[staff.ana]\nname = "Ana"\nservices = ["cut"]', "staff.ana.services: there is no"),
        ('[staff.ana]\nname = "Ana"\nhours.mon = []', "staff.ana: .*days_off"),
    ],
)
def test_a_mistake_names_its_key(tmp_path, toml, said):
    (tmp_path / "business.toml").write_text(f'name = "x"\n{toml}')
    with pytest.raises(BadInput, match=said):
        read_business(tmp_path)


def test_several_services_add_up_and_the_strictest_rule_holds():
    both = quote(SALON, [("colour", "long"), ("cut", "long")])
    assert (both.price, both.minutes, both.deposit, both.notice_hours) == (140, 195, Decimal("17.60"), 48)


@pytest.mark.parametrize(
    ("service", "start", "staff", "reason"),
    [
        ("cut", "03-16T09:00", None, None),
        ("cut", "03-13T09:00", None, Reason.PAST),
        ("cut", "03-16T17:30", None, Reason.CLOSED),
        ("cut", "03-17T10:00", "marcus", Reason.DAY_OFF),
        ("cut", "03-17T10:00", "priya", Reason.NOT_THEIR_SERVICE),
        ("cut", "09-14T10:00", None, Reason.TOO_FAR),
        ("colour", "03-17T09:45", None, Reason.TOO_SOON),
        ("colour", "03-17T10:00", None, None),
    ],
)
def test_a_time_that_cannot_be_had_has_a_reason(service, start, staff, reason):
    assert Schedule(SALON, LONDON, NOW).why_not(quote(SALON, [(service, "short")]), at(start), staff) == reason


@pytest.mark.parametrize(("day", "hours"), [(date(2027, 3, 28), 3), (date(2027, 10, 31), 5), (date(2027, 4, 4), 4)])
def test_a_night_when_the_clocks_change_has_its_real_hours(day, hours):
    keys = {"hours": {"sun": ["00:00-04:00"]}, "diary": {"step_minutes": 60, "days_ahead": 365}}
    shop = Business(name="x", services={"a": {"name": "A", "minutes": 60}}, **keys)
    assert len(Schedule(shop, LONDON, NOW).free_times(quote(shop, [("a", "")]), day, day)) == hours


def test_free_times_keep_gaps_follow_a_booking_and_heed_outside_calendars():
    day, lashes = date(2027, 3, 20), quote(SALON, [("lashes", "")])
    booked = Booked(id="b", start=at("03-20T10:30"), end=at("03-20T12:00"), gap_minutes=10)
    days = [StaffDay(day=day, staff="priya", bookings=(booked,))]
    busy = Outside({"priya": [Span(at("03-20T13:45"), at("03-20T16:00"))]})

    def starts(**more):
        return [free.start for free in Schedule(SALON, LONDON, NOW, days, **more).free_times(lashes, day, day)]

    assert starts(outside=busy) == [at("03-20T12:10"), at("03-20T12:15")]
    assert starts(ignore="b") == [at("03-20T09:00") + timedelta(minutes=15 * step) for step in range(23)]
    assert starts(outside=Outside(unread=frozenset({"priya"}))) == []
