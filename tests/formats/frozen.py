"""Opens and describes what commit 6ad6b01 froze. The tests and the scripts in `released/` share it."""

import json
import re
import shutil
import zlib
from base64 import b64decode
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

from tests.console.owner import KEY, Owner

FROZEN = Path(__file__).with_name("1")
BUSY, SURFACE = FROZEN / "busy", FROZEN / "surface"
OPENED = datetime(2027, 3, 15, 10, 20, tzinfo=UTC)  # The busy shop stopped 20 minutes before.
OWNER = "+12025550199"
DASHBOARD = "https://platforms.example/dashboard"
SETTINGS = {"scripted": True, "connected": True, "owner_phone": OWNER, "channel": "resend_email", "batch_seconds": 0}


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def exported_items(export):
    """The main table's rows that hold data, as DynamoDB's JSON."""
    lines = map(json.loads, export.read_text(encoding="utf-8").splitlines())
    return [line["item"] for line in lines if line.get("table") == "main" and "data" in line["item"]]


def data_of(item):
    data = item["data"]
    return json.loads(zlib.decompress(b64decode(data["B"])) if "B" in data else data["S"])


def busy_rows(prefix):
    return [data_of(item) for item in exported_items(BUSY / "export.jsonl") if item["sk"]["S"].startswith(prefix)]


def open_busy_shop(world, clock, home, *, data=None):
    """On a copy of its local folder, unless `data` is another. The platforms remember whose window is open."""
    clock.move_to(OPENED)
    business = shutil.copytree(BUSY / "business", home / "business", dirs_exist_ok=True)
    data = data or shutil.copytree(BUSY / "local", home / "data")
    shop = world(business, data=data, dashboard_url=DASHBOARD, dash_key=KEY, **SETTINGS)
    for message in busy_rows("M#"):
        if message["direction"] == "in":
            shop.platforms.last_heard[message["channel"], message.get("address")] = OPENED
    return shop


def losses(old, new, place=""):
    """Each value of `old` that `new` lacks or has changed. A key that only `new` has is no loss."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{place}.{key} is gone" for key in old if key not in new]
        return gone + [loss for key in old if key in new for loss in losses(old[key], new[key], f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = enumerate(zip(old, new, strict=True))
        return [loss for number, pair in pairs for loss in losses(*pair, f"{place}[{number}]")]
    return [] if old == new else [f"{place} was {old!r}, and is {new!r}"]


def fields_of(value, place=""):
    """The name of each field in a JSON value, and its type unless it is null."""
    found = {place} if value is None else {place, f"{place}: {type(value).__name__}"}
    if isinstance(value, dict):
        return found.union(*(fields_of(inner, f"{place}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        return found.union(*(fields_of(inner, f"{place}[]") for inner in value))
    return found


def documented(document):
    """Each route, query, status, field, type and choice of an OpenAPI document, whatever its schemas are called."""

    def fields(schema, place):
        if "$ref" in schema:
            return fields(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], place)
        inner = [(each, f"{place}.{name}") for name, each in schema.get("properties", {}).items()]
        inner += [(each, place) for each in (*schema.get("anyOf", ()), *schema.get("allOf", ()))]
        inner += [(schema["items"], f"{place}[]")] if "items" in schema else []
        found = {f"{place}: {schema['type']}"} if "type" in schema else set()
        found |= {f"{place} = {choice}" for choice in schema.get("enum", ())}
        return found.union(*(fields(*each) for each in inner))

    routes = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            found = {f"query {each['name']}" for each in operation.get("parameters", ()) if each["in"] == "query"}
            for name, part in {**operation["responses"], "request": operation.get("requestBody", {})}.items():
                found |= fields(part.get("content", {}).get("application/json", {}).get("schema", {}), name)
            routes[f"{method.upper()} {re.sub(r'{[^}]*}', '*', path)}"] = found
    return routes


class Caller:
    """Makes a recorded request: as a program, or under /console as the owner's browser."""

    def __init__(self, shop):
        self._shop, self._owner = shop, Owner(shop)

    def ask(self, request):
        """Gives how it was answered, and the answer's JSON if it has any."""
        if request["path"].startswith("/console"):
            page = self._browse(request)
            status, text, headers, more = page.status, page.html, page.headers, {"ends_at": urlsplit(page.path).path}
        else:
            parts = (request["method"], request["path"], request.get("body"), request.get("headers"))
            answer = self._shop.call(*parts, drain=False)
            status, text, headers, more = answer.status, answer.text, answer.headers, {}
        kind = {name.lower(): value for name, value in headers.items()}["content-type"].partition(";")[0]
        body = json.loads(text) if kind == "application/json" else None
        if body and "error" in body:
            more["code"] = body["error"]["code"]
        elif kind in ("text/plain", "text/xml"):
            more["text"] = text
        return {"status": status, "type": kind, **more}, body

    def _browse(self, request):
        form = request.get("body", {})
        if request["method"] == "POST" and "key" not in form:
            page = self._owner.open("/console/business/review")
            form = form | {"token": re.search(r'name="token" value="([^"]*)"', page.html)[1]}
        return self._owner.request(request["method"], request["path"], form, drain=False)


def parsed(command, arguments):
    """What a command makes of its arguments, by flag or by position. It is not run."""
    values = command.make_context(command.name, list(arguments)).params
    positions = [each for each in command.params if each.param_type_name == "argument"]
    names = {str(number): each.name for number, each in enumerate(positions, 1)}
    names |= {flag: each.name for each in command.params if each not in positions for flag in each.opts}
    return {flag: json.loads(json.dumps(values[name], default=str)) for flag, name in names.items() if name in values}
