from regulars.agent import availability
from regulars.domain.diary import Outside

TEN = "2027-03-30T10:00:00+01:00"
ONE_CHAIR = {"staff": {}, "services": {"cut": {"name": "Cut", "minutes": 60, "price": "45"}}}


def post(shop, user="u1", **more):
    return shop.call("POST", "/appointments", {"user_id": user, "service": "clipper_cut", "start": TEN} | more)


def items(shop, path):
    return shop.call("GET", path).json["items"]


def error(answer):
    return answer.status, answer.json["error"]["message"]


def test_a_time_is_offered_booked_listed_moved_and_cancelled(world):
    shop = world("salon", timezone="Europe/London")
    free = "/availability?service=clipper_cut&date=2027-03-30&staff=ana"
    assert items(shop, "/availability?service=clipper_cut&date=2027-03-27")[:2] == [
        {"start": "2027-03-27T09:00:00+00:00", "staff": staff} for staff in ("ana", "marcus")
    ]

    booked = post(shop, start="2027-03-30T09:00:00Z")

    wanted = {"user_id": "u1", "service": "clipper_cut", "staff": "ana", "start": TEN, "status": "booked"}
    assert booked.status == 201
    assert booked.json.items() >= (wanted | {"end": "2027-03-30T10:30:00+01:00"}).items()
    assert items(shop, "/appointments?date=2027-03-30") == [booked.json]
    assert TEN not in [each["start"] for each in items(shop, free)]
    assert error(post(shop, "u2", staff="ana")) == (409, "The diary was not changed: that time is taken.")
    assert shop.call("GET", "/users/u2/export").status == 404
    path = f"/appointments/{booked.json['id']}"
    assert shop.call("PATCH", path, {"start": "2027-03-29T10:00:00+01:00"}).status == 409
    assert shop.call("PATCH", path, {"start": "2027-03-30T10:15:00+01:00"}).json["end"] == "2027-03-30T10:45:00+01:00"
    assert [shop.call(method, path).json["status"] for method in ("DELETE", "DELETE", "GET")] == ["cancelled"] * 3
    assert items(shop, "/appointments?date=2027-03-30") == []
    assert TEN in [each["start"] for each in items(shop, free)]


def test_a_retry_books_once_and_options_set_length_and_price(world):
    shop = world("salon", timezone="Europe/London")

    first, again = (post(shop, service=["cut", "clipper_cut"], option="long", message_id="m1") for _ in range(2))
    open_option = post(shop, "u2", service="cut").json

    assert (again.status, again.json) == (201, first.json)
    assert (first.json["end"][11:16], first.json["price"]) == ("11:45", "74.00")
    assert (open_option["staff"], open_option["end"][11:16], open_option["price"]) == ("marcus", "11:15", None)
    assert len(items(shop, "/appointments?date=2027-03-30")) == 2


def test_the_unnamed_chair_is_null_and_an_unread_calendar_is_never_free(world, monkeypatch):
    shop = world("salon")
    shop.configure(**ONE_CHAIR)
    free = "/availability?service=cut&date=2027-03-30"

    assert items(shop, free)[0] == {"start": "2027-03-30T09:00:00+00:00", "staff": None}
    assert post(shop, service="cut", staff=None).json["staff"] is None
    monkeypatch.setattr(availability, "outside_calendars", lambda *_, **__: Outside(unread=frozenset("*")))
    assert (shop.call("GET", free).status, post(shop, service="cut", start="2027-03-30T14:00Z").status) == (503, 503)


def test_a_bad_request_names_its_field_and_no_diary_is_said(world):
    shop = world("salon")
    bodies = [("start", "2027-03-30T10:00"), ("start", 1806400000), ("start", "0001-01-01T00:00+09:00")]
    bodies += [("service", "perm"), ("service", []), ("staff", "zoe"), ("option", "long"), ("user_id", "")]

    for field, value in bodies:
        status, message = error(post(shop, **{field: value}))
        assert (status, message.partition(":")[0]) == (400, field)
    for path in ("/appointments", "/appointments?date=9999-12-31", "/availability?service=cut&date=soon"):
        assert error(shop.call("GET", path)) == (400, "date: give a day, as in 2027-03-27.")
    assert shop.call("DELETE", "/appointments/nothing").status == 404
    shop.configure(services={}, staff={})
    assert "has no diary" in error(post(shop))[1]
