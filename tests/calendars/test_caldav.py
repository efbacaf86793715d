import httpx
import pytest

from regulars.domain.errors import Refused, Unavailable
from tests.calendars.events import CASES, HOUR, WINDOW, copy, document, spans


def test_a_real_server_gives_the_same_busy_times_as_an_address(account, connect):
    path = account.make_calendar("Work")
    calendar = connect(account.setting(path), account.http)
    for case, (events, expected) in CASES.items():
        account.request("PUT", f"{path}one.ics", content=document(*events))
        assert calendar.busy(WINDOW) == spans(*expected), case


def test_a_calendar_is_found_from_the_servers_address(account, connect):
    account.make_calendar("Chores", holds="VTODO")
    account.request("PUT", f"{account.make_calendar('Work')}one.ics", content=document(HOUR))
    assert connect(account.setting(), account.http).busy(WINDOW) == spans("27 09:00/27 10:00")

    account.make_calendar("Home")
    assert connect(account.setting("/.well-known/caldav", calendar="home"), account.http).busy(WINDOW) == []
    with pytest.raises(Refused, match="has 2 calendars"):
        connect(account.setting(), account.http).busy(WINDOW)


def test_a_wrong_password_or_a_deleted_calendar_is_not_free(account, connect):
    path = account.make_calendar("Work")
    account.make_calendar("Home")
    with pytest.raises(Refused, match="password was refused"):
        connect(account.setting(path, password="wrong"), account.http).busy(WINDOW)

    calendar = connect(account.setting(path), account.http)
    assert calendar.busy(WINDOW) == []
    account.request("DELETE", path)
    for _ in range(2):
        with pytest.raises(Refused, match="no CalDAV calendar"):
            calendar.busy(WINDOW)


def test_there_is_one_copy_at_its_latest_version_and_it_blocks_nothing(account, connect):
    path = account.make_calendar("Work")
    calendar, moved = connect(account.setting(path), account.http), copy(2, "29 14:00", "29 15:00")
    assert calendar.may_write()

    for each in (copy(), copy(), moved, copy(), moved, copy()):
        calendar.put(each)

    assert account.lines(path, "DTSTART") == ["20270329T140000Z"]
    assert account.lines(path, "SUMMARY") == [r"Cut\; Zoë\, <b>"]
    assert calendar.busy(WINDOW) == []
    for _ in range(2):
        calendar.remove("a1")
    assert account.lines(path, "UID") == []


@pytest.mark.parametrize("is_there", [False, True])
def test_a_write_that_is_overtaken_does_not_land(account, connect, is_there):
    path = account.make_calendar("Work")
    quick = connect(account.setting(path), account.http)
    if is_there:
        quick.put(copy())

    def slowly(request):
        if request.method == "PUT":
            quick.put(copy(3, "29 14:00", "29 15:00"))
        return account.http.send(request)

    with pytest.raises(Unavailable):
        connect(account.setting(path), slowly).put(copy(2))
    assert account.lines(path, "DTSTART") == ["20270329T140000Z"]


def multistatus(*responses):
    body = "".join(f"<response>{response}</response>" for response in responses)
    return f'<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">{body}</multistatus>'


def found(href, properties, status="200 OK"):
    return f"<href>{href}</href><propstat><prop>{properties}</prop><status>HTTP/1.1 {status}</status></propstat>"


CALENDAR = found("/work/", "<resourcetype><collection/><c:calendar/></resourcetype>")


@pytest.mark.parametrize(
    "report",
    [
        "<html/>",
        "not XML",
        '<!DOCTYPE multistatus [<!ENTITY a "b">]>' + multistatus(),
        multistatus(found("/work/a.ics", "<c:calendar-data/>", "403 Forbidden")),
        multistatus("<href>/work/</href><status>HTTP/1.1 507 Insufficient Storage</status>"),
    ],
)
def test_a_partial_or_strange_answer_is_not_free(connect, report):
    def answer(request):
        return httpx.Response(207, text=report if request.method == "REPORT" else multistatus(CALENDAR))

    with pytest.raises(Refused):
        connect({"caldav": "https://dav.test/work/", "user": "u", "password": "p"}, answer).busy(WINDOW)


def test_the_password_is_not_sent_on_to_another_server(connect):
    asked = set()

    def answer(request):
        asked.add(request.url.host)
        home = "<c:calendar-home-set><href>https://other.test/home/</href></c:calendar-home-set>"
        return httpx.Response(207, text=multistatus(found("/", home)))

    with pytest.raises(Refused, match="another server"):
        connect({"caldav": "https://dav.test", "user": "u", "password": "p"}, answer).busy(WINDOW)
    assert asked == {"dav.test"}
