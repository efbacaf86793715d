"""Wrote `1/surface`. It runs against commit 6ad6b01 only, after `write_busy_shop` and in the same way."""

import json
import os
import re
import tomllib
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args, get_origin
from urllib.parse import quote

import time_machine
import typer
import yaml
from regulars.app.dead_letters import list_dead_letters
from regulars.cli.rehearsal.scenarios import _File, read_scenarios
from regulars.web.console.visit import PAGES, STATIC
from tests.platforms.world import Delivery
from tests.world import World

from regulars.adapters.business_folder import read_business
from regulars.adapters.store.layout import key_of
from regulars.cli.main import cli
from regulars.domain.business import ROUTES, Action, Business, RecordField
from regulars.domain.texts import Texts, blanks
from regulars.settings import Settings
from regulars.web.json_routes import ROUTES as JSON_ROUTES
from tests.console.owner import KEY
from tests.formats.frozen import (
    OPENED,
    SURFACE,
    Caller,
    busy_rows,
    documented,
    fields_of,
    open_busy_shop,
    parsed,
)

BUSINESS = """format = 1
name = "Every Key"
about = "It sets every key."
voice = "Dry."
owner = "Jo"
currency = "GBP"
locale = "en_GB"
country = "GB"
reply_to = "jo@shop.example"
postal_address = "1 High Street"
product_url = "https://shop.example/products/{id}"
wording = "strict"
allergens = { no_concern = ["Cards"], cross_contact_note = "One kitchen." }
birthday = { offer = "A free tea.", whatsapp_template = "birthday", whatsapp_language = "en_GB" }
feed = { url = "https://shop.example/feed.xml", every_hours = 2.5 }
quiet_hours = { start = "22:00:00", end = "07:30:00" }
rules = { banned_phrases = ["cheapest"], max_length = 500 }
skills = { customers = ["job"], owner = ["instructions"] }
details.hours = { title = "Hours", about = "opening", text = "9am to 6pm.", note = "Not on holidays." }
examples = [{ customer = "Hi", owner = "Hello!" }]

[booking]
link = "https://book.example.com/jo"
needs_pricing = false
slots.day = { description = "the day", ask = "Which day?" }

[conversations]
returning = "owner"
returning_after_hours = 12.5
hand_back_hours = 3.5
only_senders = ["sam"]
first_contact = "I'm an assistant."
web_search = true
draft_hours = 1.5

[review]
mode = "countdown"
seconds = 30

[records.job]
label = "jobs"
description = "work to do"
confirm = false

[records.job.fields.state]
type = "choice"
description = "how far it is"
required = true
default = "open"
choices = ["open", "done"]
closed = ["done"]
"""
SCENARIOS = """format = 1

[[scenario]]
name = "Every key"
channel = "sms"
date = "2027-03-15T11:30:00"
from_owner = true

[scenario.profile]
name = "Sam"
allergies = ["peanuts"]
preferences = ["tea"]

[[scenario.profile.orders]]
id = "1001"
status = "shipped"
placed_on = "2027-03-01"
total = "12.50"
tracking_url = "https://post.example/1001"
items = ["Green tea"]

[[scenario.turn]]
customer = ["Hello", "Any tea?"]
route = ["recommend", "allergens", "ask_owner", "birthday", "consent"]
says = ["tea"]
never_says = ["coffee"]
recommends = ["*"]
never_recommends = ["*"]
max_price = "20"
facts = ["tea"]
no_facts = ["coffee"]
records = [{ kind = "job", state = "open" }]
hand_off = false
tells_owner = true
silent = true

[[scenario.turn]]
birthday = true
"""
COMMAND_LINES = """demo
demo gift-shop --port 0
demo auto-shop
demo assistant
demo console
init folder
init folder --like gift-shop --name N --about A --country GB --language de --hours H --address S --booking-link L
init folder --like auto-shop
init folder --like assistant
chat --user sam
chat --user sam --thread web --json
serve
serve --port 8080
import customers file
import catalog file --dry-run --json --date-order dmy --decimal-mark , --encoding cp1252
import history file --date-order mdy --decimal-mark .
eval
eval one two --runs 2 --threshold 0.5 --only O --parallel 2 --html page --prompts folder --sample 5 --add-flags file
eval file --label a=chat --label b=call
push
push folder --dry-run --overwrite --keep --rollback --to 2
doctor
replay
replay abc --all --dry-run
export file
restore file
restore file --replace
"""
SAMPLES = {
    "regulars_now": "2027-03-15T10:00:00Z",
    "timezone": "Europe/London",
    "llm_extra_body": '{"seed": 1}',
    "llm_mock_mode": "true",
    "regulars_deployed": "true",
}


def save(name, value):
    (SURFACE / name).write_text(json.dumps(value, indent=1, default=sorted, ensure_ascii=False) + "\n")


def keys_of(value):
    return set(re.findall(r'"(\w+)": ', json.dumps(value)))


def schema_keys(model):
    schema = model.model_json_schema()
    return {key for each in (schema, *schema["$defs"].values()) for key in each.get("properties", ())}


def write_business():
    lines = [BUSINESS, "[records.job.fields]"]
    types = get_args(RecordField.model_fields["type"].annotation)
    lines += [f'a_{kind} = {{ type = "{kind}" }}' for kind in types if kind != "choice"]
    lines += ["\n[review.routes]", *(f'{name} = "approve"' for name in (*ROUTES, "birthday", "allergens"))]
    lines += ['does_answer = "off"', 'does_book = "countdown"', "\n[routes]"]
    lines += [f'{name} = {{ note = "On {name}." }}' for name in ROUTES]
    lines += [f'does_{action} = {{ description = "wants it", action = "{action}" }}' for action in get_args(Action)]
    lines += ['unused = { description = "anything", rules = "Be kind.", off = true }', "\n[texts]"]
    for name, field in Texts.model_fields.items():
        every_blank = " ".join(f"{{{blank}}}" for blank in sorted(blanks(field.default) | {"business", "owner"}))
        lines.append(f'{name} = "Our {name}: {every_blank}"')
    folder = SURFACE / "business"
    (folder / "scenarios").mkdir(parents=True)
    (folder / "business.toml").write_text(text := "\n".join(lines) + "\n")
    channels = ("whatsapp", "instagram", "messenger", "api")
    more = "".join(
        f'\n[[scenario]]\nname = "{c}"\nchannel = "{c}"\nturn = [{{ customer = ["Hi"] }}]\n' for c in channels
    )
    (folder / "scenarios/every_key.toml").write_text(SCENARIOS + more)
    business = read_business(folder)
    read_scenarios([folder / "scenarios"], business, [])
    assert schema_keys(Business) <= keys_of(tomllib.loads(text))
    assert schema_keys(_File) <= keys_of(tomllib.loads(SCENARIOS))
    defaults = Business(name="Defaults").model_dump(mode="json", exclude={"texts"})
    save("business.json", {"defaults": defaults, "actions": {name: business.route(name).action for name in ROUTES}})


def choices_of(annotation):
    literals = [each for each in (annotation, *get_args(annotation)) if get_origin(each) is Literal]
    return [choice for literal in literals for choice in get_args(literal)]


def write_settings():
    defaults = Settings.load(_env_file=None).model_dump(mode="json")
    given = {name: SAMPLES.get(name, f"my-{name}" if isinstance(defaults[name], str) else "7") for name in defaults}
    given |= {name: "7" for name in given if name.endswith("_price") or "spend_cap" in name}
    choices = {name: found for name, field in Settings.model_fields.items() if (found := choices_of(field.annotation))}
    given |= {name: found[-1] for name, found in choices.items()}
    loaded = Settings.load(_env_file=None, **given).model_dump(mode="json")
    template = yaml.load(Path("template.yaml").read_text(), yaml.BaseLoader)
    stack = {
        "Parameters": {
            name: {"Default": each["Default"]} if "Default" in each else {}
            for name, each in template["Parameters"].items()
        },
        "Outputs": {name: {} for name in template["Outputs"]},
    }
    save("settings.json", {"defaults": defaults, "given": given, "loaded": loaded, "choices": choices, "stack": stack})


def write_commands():
    commands = typer.main.get_command(cli).commands
    with TemporaryDirectory() as home, chdir(home):
        Path("file").touch()
        lines = {line: parsed(commands[line.split()[0]], line.split()[1:]) for line in COMMAND_LINES.splitlines()}
    for name, command in commands.items():
        used = {word for line in lines if line.split()[0] == name for word in line.split()}
        assert {name, *(flag for each in command.params for flag in each.opts if flag[0] == "-")} <= used, name
    save("commands.json", lines)


def reads(shop):
    """The JSON of every customer and turn, before anything changes."""
    heads = [head for head in busy_rows("HEAD") if not (head.get("same_as") or head.get("erasing"))]
    for head in heads:
        yield "GET /users/{id}/export", f"/users/{quote(head['id'], safe='')}/export"
    for user in ("sam", "reminded", "whatsapp:US.4001", "email"):
        for what in ("memories", "interactions?limit=50", "records", "products?limit=2&cursor=1", "recall?q=bicycle"):
            yield f"GET /users/{{id}}/{what.partition('?')[0]}", f"/users/{quote(user, safe='')}/{what}"
    yield "GET /users/{id}/interactions", "/users/sam/interactions?limit=1"
    for user in ("sam", "countdown", "hand_off", "ignored", "parked"):
        for turn in dict.fromkeys(item["turn_id"] for item in shop.get(user, "interactions")["items"]):
            yield from [("GET /turns/{turn_id}", f"/turns/{turn}")] if turn else []


def json_calls(shop):
    fact = shop.get("sam", "memories")["facts"][0]["id"]
    review = f"/turns/{shop.outgoing('countdown')[0]['turn_id']}/review"
    again = {"user_id": "sam", "text": "More tea?", "message_id": "m2", "thread_id": "web"}
    yield from (("GET", path, None) for path in ("/health", "/users/nobody/memories", "/nowhere"))
    yield "POST", "/webhook/message", again
    yield "POST", "/webhook/message?wait=0", {"user_id": "new", "text": "Hello"}
    yield "POST", "/webhook/message?wait=false", {"user_id": "new", "text": "Hello"}
    yield "POST", "/webhook/message", {"user_id": "new"}
    for action in ("send", "edit", "redo", "hand_off", "cancel"):
        yield "POST", review, {"action": action, "text": "Mine.", "version": 1}
    yield "PATCH", "/catalog/p3", {"price": "6.50", "stock": 3, "variant": ""}
    yield "PATCH", "/catalog/p3", {"stock": None}
    yield "POST", "/jobs/birthday/run", None
    for what in ("pause", "resume", f"memories/{fact}/retire", f"memories/{fact}/restore"):
        yield "POST", f"/users/sam/{what}", None
    yield "DELETE", "/users/not_in_trial", None
    link = next(message["unsubscribe_url"] for message in busy_rows("M#") if "unsubscribe_url" in message)
    yield from ((method, link.removeprefix(shop.app.settings.public_url), None) for method in ("GET", "POST"))
    for platform in ("messenger", "instagram", "whatsapp"):
        for token in ("verify-me", "wrong"):
            yield "GET", f"/webhook/{platform}?hub.mode=subscribe&hub.verify_token={token}&hub.challenge=42", None
    yield from (("POST", f"/webhook/{name}", {}) for name in ("messenger", "instagram", "whatsapp", "sms", "resend"))


def webhooks(shop):
    inbound = shop.platforms.inbound
    for channel, address in (("messenger", "91"), ("instagram", "92"), ("whatsapp", "US.93"), ("sms", "+12025550194")):
        yield inbound.message(channel, address, "Hello")
    yield inbound.status(Delivery("resend_email", "eve@example.com", "", "", "e1", {"tags": []}), "delivered")


def console_calls(shop):
    def talk(user):
        return f"/conversations/{key_of(user)}"

    sam, need = f"/customers/{key_of('sam')}", shop.conversation("question").needs[0]
    flag = f"{talk('sam')}/flags/{shop.app.store.flags.of(key_of('sam'))[0].id}"
    draft = {"turn": shop.outgoing("instagram:3003")[0]["turn_id"], "version": "1"}
    yield from (("GET", path, {}) for path in ("", "/sign-in", *(f"/static/{name}" for name in STATIC)))
    yield "POST", "/sign-in", {"key": "wrong"}
    yield "POST", "/sign-in", {"key": KEY, "next": "/console/overview"}
    pages = ("", "?q=sam", "/overview", "/business", "/business/products?q=tea&page=1", "/business/review", "/failed")
    pages += ("/failed?dry_run=all", "/flags", "/flags/download", flag, sam, f"{sam}/events", f"{sam}/link?q=Eve")
    yield from (("GET", path, {}) for path in (*pages, f"{sam}/export"))
    yield from (("GET", talk(head["id"]), {}) for head in busy_rows("HEAD") if head.get("needs") or head["id"] == "sam")
    answer = {"kind": need.kind, "about": need.id, "since": need.at.isoformat(), "action": "answer", "text": "Yes."}
    basics = {"name": "Corner Tea", "about": "Tea.", "voice": "Dry.", "link": "", "offer": ""}
    posts = [
        (f"{talk('instagram:3003')}/stop-countdown", draft),
        (f"{talk('instagram:3003')}/review", draft | {"action": "edit", "text": "Mine."}),
        (f"{talk('sam')}/reply", {"text": "Hello Sam.", "once": "1"}),
        (f"{talk('sam')}/assistant", {"switch": "on"}),
        (f"{talk('question')}/need", answer | {"keep": "on", "title": "Bicycles"}),
        (flag, {"action": "save", "asked": "Tea?", "better": "Green.", "note": "Short"}),
        (flag, {"action": "remove"}),
        (f"{sam}/facts", {"action": "state", "kind": "like", "value": "mint", "subject": ""}),
        (f"{sam}/consent", {"channel": "email", "wish": "no_marketing"}),
        (f"{sam}/link", {"other": key_of("asking")}),
        (f"/customers/{key_of('stopped')}/erase", {"sure": "on"}),
        ("/business/details", {"action": "save", "code": "post", "title": "Post", "text": "Free."}),
        ("/business/details", {"action": "remove", "code": "post"}),
        ("/business/basics", basics),
        ("/business/products", {"action": "save", "product": "p3", "price": "5.00", "stock": "2"}),
        ("/business/review", {"mode": "approve", "seconds": "30", "route_chat": "off"}),
        ("/failed", {"letters": next(each.id for each in list_dead_letters(shop.app) if each.customer == "parked")}),
        ("/pause", {"switch": "off"}),
        ("/sign-out", {}),
    ]
    yield from (("POST", path, form) for path, form in posts)


def write_routes():
    with time_machine.travel(OPENED, tick=True) as clock, TemporaryDirectory() as home:
        shop = open_busy_shop(lambda *args, **settings: World(clock, *args, **settings), clock, Path(home))
        caller, fields = Caller(shop), {}
        save("openapi.json", documented(shop.call("GET", "/openapi.json", drain=False).json))
        for route, path in list(reads(shop)):
            answer, body = caller.ask({"method": "GET", "path": path})
            assert answer["status"] == 200, path
            kept = fields.setdefault(route, {"paths": [], "fields": set()})
            if not fields_of(body) <= kept["fields"]:
                kept["paths"].append(path)
                kept["fields"] |= fields_of(body)
        save("fields.json", fields)
        calls = [{"method": method, "path": path, "body": body} for method, path, body in json_calls(shop)]
        calls += [{"method": "POST", **each._asdict(), "body": each.body.decode()} for each in webhooks(shop)]
        calls += [{"method": m, "path": f"/console{path}", "body": form} for m, path, form in console_calls(shop)]
        for call in calls:
            call["answer"], body = caller.ask(call)
            call["fields"] = fields_of(body) if body and not call["path"].endswith("/export") else []
        shop.close()
    asked = [f"{call['method']} {call['path'].partition('?')[0]}" for call in calls] + list(fields)
    for method, path in (*JSON_ROUTES, *PAGES):
        assert any(re.fullmatch(f"{method} {re.sub(r'{[^}]*}', '[^/]+', path)}", line) for line in asked), path
    save("calls.json", calls)


if __name__ == "__main__":
    assert not set(map(str.lower, os.environ)) & set(Settings.model_fields), "Unset every setting first."
    write_business()
    write_settings()
    write_commands()
    write_routes()
