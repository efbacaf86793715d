import base64
import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import httpx
import pytest

from regulars.cli.local.gateway import LARGEST_BODY, http_event, serve
from regulars.domain.errors import BadInput


def echo(event):
    if event["rawPath"] == "/crash":
        raise RuntimeError
    return {"statusCode": 201, "body": event.get("body"), "isBase64Encoded": True, "cookies": ["a=1", "b=2"]}


@pytest.fixture(scope="module")
def url():
    with serve(echo, 0) as address:
        yield address


def test_an_event_has_the_shape_of_payload_two():
    headers = [("X-Tag", "a"), ("x-tag", "b"), ("Cookie", "k=1; l=2"), ("Content-Type", "application/json")]
    event = http_event("POST", "/users/sms%3A1?q=green+tea&q=%C3%A9&empty=", headers, '{"a": "é"}'.encode())
    assert event["rawPath"] == "/users/sms:1"
    assert event["queryStringParameters"] == {"q": "green tea,é", "empty": ""}
    assert event["headers"] == {"x-tag": "a,b", "content-type": "application/json"}
    assert event["cookies"] == ["k=1", "l=2"]
    assert (event["body"], event["isBase64Encoded"]) == ('{"a": "é"}', False)
    assert not {"body", "cookies", "queryStringParameters"} & http_event("GET", "/health").keys()


def test_the_path_is_decoded_once_and_the_query_not_at_all():
    event = http_event("GET", "/a%2Fb%3F%23%252F+%20%C3%A9?q=%2F+")
    assert (event["rawPath"], event["rawQueryString"]) == ("/a/b?#%2F+ é", "q=%2F+")


@pytest.mark.parametrize(
    ("content_type", "body"), [("application/x-www-form-urlencoded", b"a=1"), ("application/json", b"\xff")]
)
def test_forms_and_bytes_come_as_base64(content_type, body):
    event = http_event("POST", "/", {"content-type": content_type}, body)
    assert (base64.b64decode(event["body"]), event["isBase64Encoded"]) == (body, True)


def test_bytes_and_cookies_pass_and_the_address_is_not_logged(url, capfd):
    response = httpx.post(f"{url}/users/maya?token=secret", content=b"\x00\xff", trust_env=False)
    assert (response.status_code, response.content) == (201, b"\x00\xff")
    assert response.headers.get_list("set-cookie") == ["a=1", "b=2"]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("length", "status"), [(LARGEST_BODY + 1, 413), ("9" * 5000, 413), (-1, 411), ("many", 411)])
def test_a_body_of_a_wrong_size_is_refused_before_it_is_sent(url, length, status):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=5)) as connection:
        connection.request("POST", "/", headers={"Content-Length": str(length)})
        response = connection.getresponse()
        assert response.status == status
        assert json.load(response)["error"].keys() == {"code", "message"}


def test_a_crash_is_a_500(url):
    assert httpx.get(f"{url}/crash", trust_env=False).status_code == 500


def test_a_port_in_use_is_named(url):
    port = urlsplit(url).port
    with pytest.raises(BadInput, match=f"port {port}"), serve(echo, port):
        pass
