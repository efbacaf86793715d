import re

import pytest

from regulars.web.console.request import PAGES
from tests.console.owner import KEY, Owner, talk


def is_in(owner):
    return "Needs you" in owner.open().text


def test_no_page_or_action_is_open_to_a_stranger_or_to_a_form_without_its_token(world):
    shop = world(dash_key=KEY)
    stranger, owner = Owner(shop), Owner(shop)
    owner.sign_in()
    for method, pattern in PAGES:
        path = re.sub(r"{\w+}", "0" * 24, pattern)
        if method == "GET":
            assert stranger.open(path).path.startswith("/console/sign-in")
        else:
            assert (stranger.request(method, path).status, owner.request(method, path).status) == (401, 403)


def test_a_deployed_session_is_signed_secure_and_ends(world):
    shop = world(dash_key=KEY, regulars_deployed=True, llm_mock_mode=True)
    owner = Owner(shop, host="shop.example")
    owner.sign_in()
    assert {"HttpOnly", "Secure", "SameSite=Lax"} <= set(owner.cookie.split("; "))
    assert is_in(owner)

    shop.wait(days=15)
    assert not is_in(owner)
    owner.cookie = re.sub(r"=1\.\d+", "=1.9999999999", owner.cookie)
    assert not is_in(owner)


def test_signing_out_or_a_new_key_ends_a_session(world, tmp_path):
    shop = world(dash_key=KEY, data=tmp_path)
    phone, laptop = Owner(shop), Owner(shop)
    phone.sign_in()
    laptop.sign_in()
    phone.open("/console/overview").press("Sign out")
    shop.restart()
    assert (is_in(phone), is_in(laptop)) == (False, True)

    shop.restart(dash_key="another")
    assert not is_in(laptop)


def test_guessing_is_throttled_across_instances_and_locks_out_only_the_guesser(world, tmp_path):
    shop = world(dash_key=KEY, data=tmp_path)
    assert [Owner(shop, address=f"2001:db8::{n}").sign_in("guess").status for n in range(5)] == [401] * 5
    shop.restart()

    assert Owner(shop, address="2001:db8::99").sign_in().status == 429
    assert Owner(shop, address="192.0.2.7").sign_in().status == 200
    shop.wait(minutes=5, seconds=1)
    assert Owner(shop, address="2001:db8::99").sign_in().status == 200


def test_a_deployed_console_with_no_key_is_closed(world):
    owner = Owner(world(regulars_deployed=True, llm_mock_mode=True))
    assert (owner.open().status, owner.sign_in("").status, owner.cookie) == (403, 403, "")


@pytest.mark.parametrize("key", ["", KEY])
def test_a_local_console_refuses_foreign_hosts_and_origins(world, key):
    shop = world(dash_key=key)
    own = {"host": "127.0.0.1:7070"}
    assert Owner(shop, **own).sign_in().status == 200
    for headers in ({"host": "other.example"}, {"origin": "https://other.example"}, {"origin": "null"}):
        assert (Owner(shop, **own | headers).open().status, Owner(shop, **own | headers).sign_in().status) == (403, 403)


def test_a_tunnel_reaches_a_local_console_only_when_it_has_a_key(world):
    tunnel = {"host": "tunnel.example", "origin": "https://tunnel.example"}
    shops = [world(dash_key=key, public_url="https://tunnel.example") for key in ("", KEY)]
    assert [Owner(shop, **tunnel).sign_in().status for shop in shops] == [403, 200]


def test_with_no_key_a_form_still_needs_its_token(world):
    shop = world()
    page = Owner(shop).open("/console/overview")
    assert page.press("Pause everything", token="").status == 403
    assert not shop.app.store.shop.state().paused
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]


def test_sign_in_leads_only_to_the_console(world):
    owner = Owner(world(dash_key=KEY))
    assert owner.request("POST", "/console/sign-in", {"key": KEY, "next": "//other.example/console"}).path == "/console"


def test_a_session_that_ends_while_the_owner_writes_loses_no_words(world):
    shop = world(dash_key=KEY)
    shop.send("ana", "hello")
    owner = Owner(shop)
    owner.sign_in()
    page = owner.open(talk("ana"))
    shop.wait(days=15)
    answer = page.press("Send reply", text="A long, careful answer")
    assert (answer.status, "A long, careful answer" in answer.text) == (401, True)
