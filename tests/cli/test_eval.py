"""The eval: what it counts, what it refuses, and that it reaches nobody."""

import json
import re
from pathlib import Path

import httpx
import pytest
from pydantic_core import to_json

from regulars.adapters.business_folder import EXAMPLES, catalog_file, example_folder, read_business
from regulars.adapters.importers import read_catalog
from regulars.adapters.models.stand_in import StandIn
from regulars.app.owner import flagging
from regulars.cli.eval.diary import Expected
from regulars.cli.eval.judge import holds
from regulars.cli.eval.sandbox import Cast, Sandbox
from regulars.cli.eval.scenarios import Scenario, read_scenarios
from regulars.domain.errors import BadInput
from regulars.settings import Settings

MANUAL = (Path(__file__).parents[2] / "docs/eval.md").read_text()
ONCE = ("--runs", 1, "--parallel", 1)
HOURS = {"route": "operations", "details": ["b1"]}


def scenario(name, *lines):
    return "\n".join(["[[scenario]]", f'name = "{name}"', *lines, ""]).replace("TURN", "[[scenario.turn]]")


def read(path, example="gift-shop"):
    folder = example_folder(example)
    products = read_catalog(file.read_bytes()).rows if (file := catalog_file(folder)) else ()
    return read_scenarios([path], read_business(folder), products)


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_has_scenarios_of_every_hard_kind(example):
    names = [found.name for found in read(example_folder(example) / "scenarios", example)]
    assert len(names) >= 25
    for kind in ("Typos", "Several questions", "Change of mind", "Spanish", "Order complaint", "Talking the price"):
        assert any(name.startswith(kind) for name in names), kind


def test_the_figures_count_runs_and_the_threshold_sets_the_exit_code(owner):
    services = owner.connects()
    owner.sets(llm_input_price=0, llm_output_price=100)
    owner.writes(
        "s.toml", scenario("<b>Hours</b>", "date = 2030-05-06", "TURN", 'customer = "Open?"', 'says = "Sunday"')
    )
    services.model.always["understand"] = HOURS
    texts = ("Sunday too.", "It is all $1.", "Sunday as well.", "Come by ><")
    services.model.will("personalize", *({"message": text} for text in texts))
    done = owner.runs("eval", "s.toml", "--parallel", 1, "--threshold", 0.7, "--prompts", "sent")
    assert done.code == 1
    for figure in (r"Pass rate +66.7%", r"every time +0.0%", r"stops +1 ", "500 out", r"\$0.0500", 'not say "Sunday"'):
        assert re.search(figure, done.text), done.text
    assert "NO MODEL" not in done.text
    page = Path("rehearsal.html").read_text()
    assert "Come by &gt;&lt;" in page
    assert not re.search("<script|by ><|<b>Hours|src=|href=", page)

    _, request = services.model.requests[0]
    saved = Path("sent/01-b-hours-b-01-understand.txt").read_text()
    assert all(message["content"] in saved for message in request["messages"])
    assert "Monday 2030-05-06 10:00" in saved


def test_only_the_model_is_reached_and_nothing_is_kept(owner):
    services = owner.connects()
    owner.sets(user_api_base=services.base_url, channel="sms", review="approve")
    channels = ("messenger", "instagram", "whatsapp", "sms", "api")
    complaint = (
        "TURN",
        "birthday = true",
        "TURN",
        'customer = "A human, please"',
        "hand_off = true",
        "tells_owner = true",
    )
    owner.writes("s.toml", "".join(scenario(name, f'channel = "{name}"', *complaint) for name in channels))
    done = owner.runs("eval", "s.toml", "--runs", 1, "--parallel", 2, "--threshold", 1)
    assert done.code == 0, done.text
    assert set(services.paths) == {"/v1/chat/completions"}
    assert sorted(path.name for path in owner.home.iterdir()) == ["rehearsal.html", "s.toml"]


def test_every_kind_of_check_can_fail_and_the_stand_in_is_called_no_model(owner):
    checks = {
        'route = "closing"': "The route was recommend, not closing.",
        'never_says = "zebra|SUGGEST"': 'It said "SUGGEST".',
        'recommends = "sku_116"': "It did not recommend sku_116.",
        'never_recommends = "earl grey"': "It recommended Earl Grey caddy.",
        "max_price = 10": "which costs more than 10.",
        'facts = "Leeds"': 'No fact holds "Leeds".',
        'no_facts = "York"': 'It knows "Lives in York".',
        "hand_off = true": "It did not hand off.",
        "tells_owner = true": "The owner was not told.",
        "silent = true": "It replied.",
    }
    owner.writes("s.toml", scenario("All", "TURN", 'customer = ["I live in York.", "Do you sell tea?"]', *checks))
    done = owner.runs("eval", "s.toml", *ONCE)
    assert [fault for fault in checks.values() if fault not in done.text] == []
    assert "NO MODEL'S SCORE" in done.text
    assert "NO MODEL&#39;S SCORE" in Path("rehearsal.html").read_text()


def test_records_must_be_exactly_those_saved(owner):
    adds = ("TURN", 'customer = "Add a todo: buy milk. Add a todo: buy oat milk"')
    both = 'records = [{ kind = "todo", task = "milk" }, { kind = "todo", task = "buy milk" }]'
    one = 'records = [{ kind = "todo", task = "milk" }]'
    owner.writes("s.toml", scenario("Both", *adds, both) + scenario("One", *adds, one))
    assert re.search(r"ok +1/1  Both\nFAIL 0/1  One", owner.runs("eval", "assistant", "s.toml", *ONCE).text)


def test_a_model_that_never_answers_gets_no_score(owner):
    services = owner.connects()
    services.model.always["understand"] = httpx.Response(401)
    done = owner.runs("eval", *ONCE)
    assert (done.code, "regulars doctor" in done.text, "Pass rate" in done.text) == (2, True, False)
    assert len(services.paths) <= 2


def test_a_turn_that_code_rescued_is_no_pass_for_the_model(owner):
    owner.connects().model.always["understand"] = "not JSON"
    owner.writes("s.toml", scenario("Hours", "TURN", 'customer = "Opening hours?"', 'never_says = "Monday is fine"'))
    done = owner.runs("eval", "s.toml", *ONCE)
    assert (done.code, "A service failed" in done.text) == (1, True)


def test_an_imported_catalog_is_evaluated(owner, world):
    owner.writes("mine/business.toml", 'name = "Mine"')
    owner.writes(
        "mine/scenarios/a.toml", scenario("Rye", "TURN", 'customer = "Do you sell rye?"', 'recommends = "Rye"')
    )
    world("mine", data=owner.home / ".regulars").import_catalog("id,name,price\nrye,Rye loaf,4.00\n")
    assert owner.runs("eval", "mine/scenarios/a.toml", *ONCE).code == 0


def test_routing_accuracy_leaves_out_and_names_labels_that_mean_no_route(owner):
    lines = [("When do you open?", "Hours address"), ("Hi", "Hours address"), ("Bye", "end"), ("Yes", "yes")]
    owner.writes("l.jsonl", "\ufeff" + "\r\n\r\n".join(json.dumps({"text": t, "label": label}) for t, label in lines))
    done = owner.runs("eval", "l.jsonl", "--label", "end=closing", *ONCE)
    for part in (
        r"Routing accuracy +66.7%",
        r"Hours address +operations +50% +operations 1, chat 1",
        r"Left out.*yes \(1\)",
    ):
        assert re.search(part, done.text), done.text


def test_a_flagged_reply_becomes_a_scenario_once(owner, world):
    shop = world()
    shop.says("u1", 'Hi, I\'m "Al"\n[[x]]')
    shop.says("u1", "What about postage?")
    stored = shop.app.store.conversations.get("u1")
    (reply,) = shop.app.store.people.latest(stored.key, 1)
    flagging.flag_reply(shop.app, stored, reply.id, asked="What about postage?", better="It's $6.\nEnjoy!", note="")
    Path("flagged.json").write_bytes(to_json(flagging.flagged_conversations(shop.app, [stored.key])))
    owner.writes("mine/business.toml", 'name = "Mine"')
    assert "1 new" in owner.runs("eval", "mine", "--add-flags", "flagged.json").text
    assert "0 new" in owner.runs("eval", "mine", "--add-flags", "flagged.json").text
    ((first, last),) = (found.turn for found in read(Path("mine/scenarios")))
    assert (first.customer, last.customer) == (('Hi, I\'m "Al"\n[[x]]',), ("What about postage?",))
    assert (last.says, last.never_says) == (("6",), (reply.text,))


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('say = "a"', "scenario.1.turn.1.say: there is no such key. Did you mean says?"),
        ('route = "recomend"', "Did you mean recommend?"),
        ('never_recommends = "Peanut cups"', 'never_recommends: no product in the catalog has "Peanut cups"'),
        ('records = [{ kind = "todo" }]', "records: give each one kind"),
        ("says = 250", "says.1: put it in double quotes"),
        ('channel = "sms"', "this belongs under [[scenario]]"),
        ("birthday = true", "give either customer"),
        ('[[turn]]\ncustomer = "b"', "turn: this belongs under [[scenario]]"),
    ],
)
def test_a_mistake_in_a_scenario_is_reported_with_its_place(tmp_path, line, told):
    (tmp_path / "s.toml").write_text(scenario("A", "TURN", 'customer = "a"', line))
    with pytest.raises(BadInput, match=rf"s\.toml: .*{re.escape(told)}"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("It is $6.00, or so.", "$6", True),
        ("Free over $60.", "$6", False),
        ("It is $6.50.", "$6", False),
        ("From $2800", "$2,800", True),
        ("Until 4pm", "16|4", True),
        ("I know.", "no", False),
        ("I can’t", "CAN'T", True),
        ("Aquí", "aqui", True),
        ("Allergies", "allerg*", True),
        ("这几款巧克力很好", "巧克力", True),
        ("anything", "*|", False),
    ],
)
def test_a_phrase_matches_whole_words_and_numbers(text, phrase, expected):
    assert holds(text, phrase) is expected


def test_the_manuals_scenario_passes(owner):
    owner.writes("s.toml", re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert owner.runs("eval", "gift-shop", "s.toml", *ONCE).code == 0


BROWS = '{ services = "brows", start = 2027-03-20T10:00:00 }'


def test_the_sandbox_has_none_of_the_owners_calendars():
    settings = Settings.model_construct(regulars_business="salon", calendars='[{"ical": "https://cal.example/a.ics"}]')
    http = httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(404)))
    with Sandbox(Cast(settings, read_business(example_folder("salon")), (), http)) as sandbox:
        sandbox.begin(Scenario(name="A", turn=[{"customer": "Hi"}]), StandIn())
        assert sandbox.app.calendars is None


def test_a_scenario_starts_with_appointments_and_checks_the_diary(owner):
    taken = '{ services = "brows", start = 2027-03-19T10:00:00, someone_else = true }'
    start = ("date = 2027-03-16", f"appointments = [{BROWS}, {taken}]", "TURN", 'customer = "Move it to Friday at 3pm"')
    moved = 'booked = [{ services = "brows", start = 2027-03-19T15:00:00, staff = "priya" }]'
    turns = (f"booked = [{BROWS}]", "TURN", 'customer = "Yes"', moved, "TURN", 'customer = "Hello"', "booked = []")
    owner.writes("s.toml", scenario("Moves", *start, *turns))
    text = " ".join(owner.runs("eval", "salon", "s.toml", "--runs", 1).text.split())
    assert re.findall(r"They are booked.*?\]\.", text) == [
        "They are booked for [brows, 2027-03-19 15:00, priya], not []."
    ]


@pytest.mark.parametrize(
    ("wanted", "is_met"),
    [
        ({}, True),
        ({"services": ["brows", "cut"], "start": "2027-03-20T09:00", "latest": "2027-03-20T10:00"}, True),
        ({"services": "cut"}, False),
        ({"services": ["brows", "cut.short"]}, False),
        ({"start": "2027-03-20T09:00"}, False),
        ({"staff": "marcus"}, False),
    ],
)
def test_an_expected_appointment_is_met_only_in_all_that_it_names(wanted, is_met):
    booked = Expected(services=["cut.long", "brows"], start="2027-03-20T10:00", staff="ana")
    assert Expected(**wanted).is_met_by(booked) == is_met


@pytest.mark.parametrize(
    ("example", "booked", "fault"),
    [
        ("salon", BROWS, "give it a date"),
        ("salon", '{ services = "cut.huge" }', "short, medium, long"),
        ("salon", '{ staff = "anna" }', 'there is no "anna"'),
        ("gift-shop", "", "need a diary"),
    ],
)
def test_a_mistake_in_an_expected_appointment_is_named(tmp_path, example, booked, fault):
    (tmp_path / "s.toml").write_text(scenario("A", "TURN", 'customer = "Hi"', f"booked = [{booked}]"))
    with pytest.raises(BadInput, match=fault):
        read(tmp_path / "s.toml", example)
