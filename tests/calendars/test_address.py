import traceback

import httpx
import pytest

from regulars.adapters.calendars.copies import copy_id
from regulars.domain.errors import BadInput, Refused, ServiceError, Unavailable
from regulars.settings import Settings
from tests.calendars.events import CASES, HOUR, LONDON, WINDOW, document, spans

ADDRESS = {"ical": "webcal://feed.test/s3cret.ics"}
OWN_ZONE = """BEGIN:VTIMEZONE TZID:Shop~Time BEGIN:STANDARD DTSTART:19700101T000000
TZOFFSETFROM:+0300 TZOFFSETTO:+0300 END:STANDARD END:VTIMEZONE"""
PERIODS = """BEGIN:VFREEBUSY FREEBUSY:20270327T090000Z/PT1H,20270329T090000Z/20270329T100000Z
FREEBUSY;FBTYPE=FREE:20270326T090000Z/PT1H END:VFREEBUSY"""


def on_the_27th(zone):
    return LONDON.replace("Europe/London", zone).replace("0301", "0327")


@pytest.fixture
def read(connect):
    return lambda text: connect(ADDRESS, lambda _: httpx.Response(200, text=text)).busy(WINDOW)


@pytest.mark.parametrize("case", CASES)
def test_busy_times(read, case):
    events, expected = CASES[case]
    assert read(document(*events)) == spans(*expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (document(on_the_27th("Shop~Time"), head=OWN_ZONE), ["27 06:00/27 07:00"]),
        (document(on_the_27th("Pacific~Standard~Time")), ["27 16:00/27 17:00"]),
        (document(HOUR.replace("Z", ""), head="X-WR-TIMEZONE:Asia/Tokyo"), ["27 00:00/27 01:00"]),
        (document(head=PERIODS), ["27 09:00/27 10:00", "29 09:00/29 10:00"]),
        ("\ufeff" + document(HOUR).replace("\r", ""), ["27 09:00/27 10:00"]),
        (
            document(HOUR, HOUR.replace("27T", "26T")).replace("UID:one\r\n", ""),
            ["26 09:00/26 10:00", "27 09:00/27 10:00"],
        ),
        (document("DTSTART:broken DTEND:20200101T100000Z", HOUR), ["27 09:00/27 10:00"]),
        (document(HOUR).replace("UID:one", f"UID:{copy_id('a1')}"), []),
        (document(HOUR).replace("UID:one", f"UID:{copy_id('a1')}@google.com"), []),
        (document(), []),
    ],
)
def test_the_ways_that_calendars_are_written(read, text, expected):
    assert read(text) == spans(*expected)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<html>Sign in to see Dentist</html>",
        document(HOUR)[:-20],
        document(HOUR).replace("END:VEVENT\r\n", ""),
        document("DTSTART:Dentist"),
        document("DTEND:20270327T100000Z"),
        document("DTSTART:20270327T090000Z DTEND:soon"),
        document(on_the_27th("Nowhere/Land")),
        *(
            document(f"{LONDON} RRULE:{rule}")
            for rule in ("FREQ=SECONDLY", "FREQ=DAILY;INTERVAL=0", "FREQ=OFTEN", "COUNT=3", "FREQ=DAILY;UNTIL=x")
        ),
        pytest.param("x" * 10_000_001, id="too large"),
    ],
)
def test_what_cannot_be_read_is_not_free_and_is_not_quoted(read, text):
    with pytest.raises(Refused) as raised:
        read(text)
    assert "Dentist" not in str(raised.value)


def test_webcal_is_fetched_over_https_and_may_redirect(connect):
    answers = {
        "https://feed.test/s3cret.ics": httpx.Response(302, headers={"location": "https://cdn.test/a.ics"}),
        "https://cdn.test/a.ics": httpx.Response(200, text=document(HOUR)),
    }
    assert connect(ADDRESS, lambda request: answers[str(request.url)]).busy(WINDOW) == spans("27 09:00/27 10:00")


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (httpx.Response(404), Refused),
        (httpx.Response(503), Unavailable),
        (httpx.Response(302, headers={"location": "/s3cret.ics"}), Refused),
        (httpx.Response(302, headers={"location": "http://feed.test/s3cret.ics"}), Refused),
        (httpx.ConnectError("https://feed.test/s3cret.ics"), Unavailable),
    ],
)
def test_a_fault_names_the_calendar_and_never_its_address(connect, caplog, answer, error):
    def respond(request):
        assert request.url.scheme == "https"
        if isinstance(answer, Exception):
            raise answer
        return answer

    caplog.set_level("DEBUG")
    with pytest.raises(ServiceError) as raised:
        connect(ADDRESS, respond).busy(WINDOW)

    assert (type(raised.value), raised.value.service) == (error, "calendar 1 (iCal)")
    assert "s3cret" not in "".join(traceback.format_exception(raised.value)) + caplog.text


@pytest.mark.parametrize(
    ("calendars", "said"),
    [
        ("https://feed.test/s3cret", "JSON list"),
        ('["https://feed.test/s3cret"]', "calendar 1"),
        ('[{"ical": "http://feed.test/s3cret"}]', "https://"),
        ('[{"ical": "https://[s3cret"}]', "https://"),
        ('[{"s3cret": "x"}]', "the only keys"),
        ('[{"staff": "ana"}]', "exactly one"),
        ('[{"caldav": "https://dav.test", "password": "s3cret"}]', "user and password"),
        ('[{"google": "s3cret", "staff": "ana"}, {"google": "s3cret", "staff": "bo"}]', "twice"),
        ('[{"google": "s3cret"}]', "GOOGLE_SERVICE_ACCOUNT_KEY"),
    ],
)
def test_a_wrong_setting_is_explained_and_not_quoted(calendars, said):
    with pytest.raises(BadInput, match=said) as raised:
        Settings.load(None, calendars=calendars)
    assert "s3cret" not in str(raised.value)
