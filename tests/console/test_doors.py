"""A local run behind a tunnel, and sessions that end."""

import hmac
import http.client

import pytest

from regulars.cli.local import gateway
from regulars.settings import Settings
from regulars.web import doors
from tests.console.owner import KEY, Owner

OWN = {"host": "localhost:7070"}
TUNNEL = "https://tunnel.example"
PROXIED = [
    OWN | {"x-forwarded-for": "192.0.2.7"},
    OWN | {"x-forwarded-proto": "https"},
    OWN | {"cf-connecting-ip": "192.0.2.7"},
    OWN | {"x-real-ip": "192.0.2.7"},
    {"x-forwarded-for": "192.0.2.7"},
    {"host": "tunnel.example"},
]


def ask(shop, headers):
    return shop.call("GET", "/users/ana/export", headers=headers)


def test_a_console_key_with_no_api_key_closes_the_json_routes(world):
    shop = world(dash_key=KEY)
    shop.send("ana", "hello")
    for headers in (OWN, *PROXIED):
        answer = ask(shop, headers)
        assert (answer.status, "REGULARS_API_KEY" in answer.text) == (401, True)


def test_a_request_over_the_socket_is_never_taken_for_one_from_inside(world):
    shop = world(dash_key=KEY)
    with gateway.serve(shop.local.handle, 0) as url:
        connection = http.client.HTTPConnection(url.removeprefix("http://"))
        connection.putrequest("GET", "/users/ana/export", skip_host=True)
        connection.endheaders()
        assert connection.getresponse().status == 401
        connection.close()


def test_a_run_with_no_keys_refuses_what_came_through_a_proxy(world):
    shop = world()
    shop.send("ana", "hello")
    assert (ask(shop, OWN).status, Owner(shop, **OWN).open().status) == (200, 200)
    for headers in PROXIED:
        assert (ask(shop, headers).status, Owner(shop, **headers).open().status) == (403, 403)


def test_a_public_run_with_no_keys_takes_only_signed_webhooks_and_unsubscribes(world):
    shop = world(connected=True)
    assert "REGULARS_API_KEY" in ask(shop, OWN).text
    assert (ask(shop, OWN).status, Owner(shop, **OWN).open().status) == (403, 403)

    path, headers, body = shop.platforms.inbound.message("sms", "+12025550142", "hello")
    assert shop.call("POST", path, body, headers | PROXIED[0]).status == 200
    assert shop.call("GET", "/unsubscribe/unknown", headers=PROXIED[0]).status == 404


def test_the_console_works_with_its_key_through_a_tunnel_that_rewrites_the_host(world):
    owner = Owner(world(dash_key=KEY, public_url=TUNNEL), origin=TUNNEL, **PROXIED[0])
    assert "Needs you" not in owner.open().text
    assert "Needs you" in owner.sign_in().text


@pytest.mark.parametrize(
    ("settings", "console", "routes"),
    [
        ({}, "open without a key", "open without a key"),
        ({"public_url": TUNNEL}, "closed", "closed"),
        ({"dash_key": KEY}, "open with DASH_KEY", "closed"),
        ({"regulars_api_key": "k", "public_url": TUNNEL}, "closed", "open with REGULARS_API_KEY"),
    ],
)
def test_serve_can_say_which_doors_are_open(settings, console, routes):
    lines = doors.described(Settings(**settings))
    assert lines[0].startswith(f"The console is {console}")
    assert lines[1].startswith(f"The JSON routes are {routes}")


def test_a_copy_of_a_cookie_stops_working_on_every_instance_once_it_is_signed_out(world, tmp_path):
    shop = world(dash_key=KEY, data=tmp_path)
    session = f"1.{int(shop.app.now().timestamp()) + 3600}.{'a' * 24}"  # No row knows of it.
    signature = hmac.new(KEY.encode(), f"session {session}".encode(), "sha256").hexdigest()
    owner, copy = Owner(shop), Owner(shop)
    owner.cookie = copy.cookie = f"regulars_console={session}.{signature}"
    page = copy.open("/console/overview")

    owner.open("/console/overview").press("Sign out")
    shop.restart()

    assert copy.open().path.startswith("/console/sign-in")
    assert page.press("Pause everything").status == 401
    assert "SIGNED_OUT" in [item.key.sk for item in shop.app.store.table.scan()]
    shop.wait(hours=1, seconds=1)
    assert "SIGNED_OUT" not in [item.key.sk for item in shop.app.store.table.scan()]
