import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from urllib.parse import quote

import pytest

from regulars.cli.local.gateway import http_event
from regulars.web.all_routes import ROUTES
from regulars.web.http import json_problem, json_response
from regulars.web.routing import CrossOrigin, handler_of

SITES = ("https://ann.example", "https://bob.example")
ALLOWED = "Access-Control-Allow-Origin"
ODD_IDS = ["gid://shopify/Customer/1", "50%", "a%2Fb", "a?b=1", "a#b", "a+b c", "a/", "/a", "名前é🙂", "<id>", "{id}"]
ODD_IDS += ["a/export", "a/memories", "a/pause", "a/memories/f/retire", "../a"]


def echo(key):
    return lambda request, *parts: json_response([*key, *parts])


def asked(method, target):
    answer = handler_of({key: echo(key) for key in ROUTES}, json_problem)(None, http_event(method, target))
    return json.loads(answer["body"])


@pytest.mark.parametrize("odd", ODD_IDS)
def test_any_id_reaches_its_own_route_unchanged(odd):
    for method, path in (key for key in ROUTES if "{id}" in key[1]):
        target = path.format(id=quote(odd, safe=""), fact_id="f1")

        assert asked(method, target) == [method, path, odd, *["f1"] * ("{fact_id}" in path)]


def test_a_last_slash_is_ignored_unless_it_could_be_part_of_an_id():
    assert asked("GET", "/users/a/export/")[1:] == ["/users/{id}/export", "a"]
    assert asked("GET", "/turns/t/")[1:] == ["/turns/{turn_id}", "t"]
    assert asked("DELETE", "/users/a/")[1:] == ["/users/{id}", "a/"]


@pytest.mark.parametrize(
    ("method", "target"),
    [("GET", "/users/a"), ("DELETE", "/users/"), ("GET", "/turns/a/b"), ("OPTIONS", "/turns/a"), ("PUT", "/users/a")],
)
def test_what_matches_no_route_is_told_so_in_our_shape(method, target):
    assert asked(method, target)["error"]["code"] == "not_found"


@pytest.mark.parametrize(
    ("origins", "method", "path", "origin", "allowed"),
    [
        (SITES, "POST", "/chat", SITES[1], SITES[1]),
        (SITES, "OPTIONS", "/chat", SITES[0], SITES[0]),
        (SITES, "POST", "/chat", "https://other.example", None),
        (SITES, "POST", "/private", SITES[0], None),
        ((), "POST", "/chat", SITES[0], None),
        ((), "OPTIONS", "/chat", SITES[0], None),
    ],
)
def test_only_a_named_site_may_read_only_a_shared_path(origins, method, path, origin, allowed):
    endpoints = {("POST", name): echo(()) for name in ("/chat", "/private")}
    handle = handler_of(endpoints, json_problem, CrossOrigin({"/chat"}, lambda app: origins))

    assert handle(None, http_event(method, path, {"origin": origin}))["headers"].get(ALLOWED) == allowed


def test_two_requests_at_once_do_not_see_each_others_event():
    both_inside = Barrier(2, timeout=10)

    def slow(request, name):
        both_inside.wait()
        return json_response([name, request.header("origin")])

    handle = handler_of({("GET", "/{id}"): slow}, json_problem, CrossOrigin({"/{id}"}, lambda app: SITES))
    events = [http_event("GET", f"/{number}", {"origin": site}) for number, site in enumerate(SITES)]
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(handle, [None, None], events))

    assert [json.loads(answer["body"]) for answer in answers] == [["0", SITES[0]], ["1", SITES[1]]]
    # Powertools adds this header after the endpoint has run, from the event that it holds by then.
    assert [answer["headers"][ALLOWED] for answer in answers] == list(SITES)
