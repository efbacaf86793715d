"""Export and restore, local state under SIGKILL, and retention."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from typer.testing import CliRunner

from harness.platforms import Error
from harness.world import World
from regulars.app.customers.birthdays import scan
from regulars.app.ops import backup
from regulars.app.ops.dead_letters import list_dead_letters, replay
from regulars.app.owner.takeover import send_again
from regulars.cli.main import cli
from regulars.domain.errors import BadInput, Conflict
from tests.formats.write import SETTINGS

FIXTURE = Path(__file__).with_name("formats") / "1" / "export.jsonl"
HEADER = "id,name,email,birthday,marketing_consent\n"
REGULARS = Path(sys.executable).with_name("regulars")


def exported(shop):
    file = io.BytesIO()
    backup.export(shop.app, file)
    return file


def rows(shop):
    return exported(shop).getvalue().splitlines()[1:-1]


def restored(world, file, **settings):
    shop = world(**settings)
    backup.restore(shop.app, file)
    return shop


def test_the_commands_round_trip_every_row_of_both_tables(clock, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(data, *arguments):
        return CliRunner().invoke(cli, arguments, env={"REGULARS_DATA": data}, catch_exceptions=False).output

    assert "6 customers" in run("a", "restore", str(FIXTURE))
    run("a", "export", "a.jsonl")
    run("b", "restore", "a.jsonl")
    run("b", "export", "b.jsonl")

    original, first, second = (
        path.read_text().splitlines()[1:-1] for path in (FIXTURE, Path("a.jsonl"), Path("b.jsonl"))
    )
    assert first == second
    assert [json.loads(line)["item"]["sk"]["S"] for line in set(original) - set(first)] == ["HEAD"]  # Max's.
    assert Path("a.jsonl").stat().st_mode & 0o077 == 0
    with pytest.raises(BadInput, match="Nothing is stored"):
        run("mistyped", "export", "a.jsonl")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut off"),
        (lambda data: data[: data.rindex(b'{"rows"')], "cut off"),
        (lambda data: data.replace(b"Leeds", b"Paris"), "changed"),
        (lambda data: data + data, "changed"),
        (lambda data: data.replace(b'"regulars_export":1', b'"regulars_export":2'), "format 2"),
        (lambda data: data.replace(b'"format":{"N":"1"}', b'"format":{"N":"2"}'), "later release"),
        (lambda data: b"", "not a file from"),
        (lambda data: b"\x1f\x8b\x08\xff" + data, "unpack"),
    ],
)
def test_a_damaged_or_later_file_is_refused_before_anything_is_written(world, spoil, message):
    shop = world("assistant")
    before = rows(shop)

    with pytest.raises(BadInput, match=message):
        backup.restore(shop.app, io.BytesIO(spoil(FIXTURE.read_bytes())), replace=True)

    assert rows(shop) == before


def test_a_file_saved_again_on_windows_is_the_same_file(world):
    file = io.BytesIO(b"\xef\xbb\xbf" + FIXTURE.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")

    assert restored(world, file, **SETTINGS).facts("sam") == ["Lives in York"]


def test_customers_are_replaced_only_when_asked_and_their_opt_outs_stay(world):
    shop = world(connected=True)
    shop.send("old", "hello")
    shop.dm("sms", "+12025550177", "STOP")
    before = rows(shop)

    with FIXTURE.open("rb") as file:
        with pytest.raises(Conflict, match="--replace"):
            backup.restore(shop.app, file)
        assert rows(shop) == before
        backup.restore(shop.app, file, replace=True)

    assert shop.app.store.conversations.find("old") is None
    assert not [row for row in set(before) & set(rows(shop)) if b'"CONSENT"' not in row]
    assert shop.app.store.consents.of(["sms:+12025550177"])["sms:+12025550177"].stopped


def test_a_warm_function_takes_up_the_restored_business_and_prices(world):
    shop = world()
    file = exported(shop)
    price = shop.app.store.shop.catalog().get("sku_104").price
    shop.call("PATCH", "/catalog/sku_104", {"price": "99.00"})
    shop.app.store.shop.catalog()

    backup.restore(shop.app, file, replace=True)

    assert shop.app.store.shop.catalog().get("sku_104").price == price
    assert restored(world, file, business="assistant").app.store.shop.business() == shop.app.store.shop.business()


def test_what_was_under_way_at_the_export_leaves_only_when_the_owner_asks(world):
    settings = {"business": "assistant", "connected": True, "channel": "resend_email", "batch_seconds": 0}
    shop = world(**settings)
    inbound = shop.platforms.inbound
    shop.import_customers(HEADER + "u1,Al,a@example.com,--03-17,yes\n")
    scan(shop.app)
    shop.import_customers(HEADER + "u2,Bo,b@example.com,--03-17,yes\n")
    shop.dm("sms", "+12025550141", "Add a task: call the bank by tomorrow")
    shop.configure(review={"mode": "countdown"})
    shop.dm("sms", "+12025550142", "hello")
    shop.configure(review={"mode": "off"})
    shop.platforms.fail("sms", Error(503))
    shop.post(inbound.message("sms", "+12025550143", "hello"))
    shop.post(inbound.message("sms", "+12025550144", "hello"), drain=False)
    file = exported(shop)
    shop.clock.shift(2 * 86_400)

    again = restored(world, file, **settings)
    scan(again.app)
    again.wait(600, sweeps=True)

    assert not again.platforms.delivered
    needs = [again.needs(f"sms:+1202555014{n}") for n in (1, 2, 3, 4)]
    assert needs == [["unknown_send"], ["held"], ["unknown_send"], ["failed_turn"]]
    replay(again.app, *(letter.id for letter in list_dead_letters(again.app)))
    for user in ("sms:+12025550141", "sms:+12025550143"):
        send_again(again.app, again.app.store.conversations.get(user), again.conversation(user).needs[0].id)
    again.wait()
    assert sorted(sent.to[-4:] for sent in again.platforms.delivered) == [".com", "0141", "0143", "0144"]


def test_every_row_with_a_customers_words_has_a_ttl_and_is_not_read_past_it(world):
    shop = world("assistant", connected=True, retention_days=10, raw_event_days=10)
    shop.dm("sms", "+12025550142", "Spent 42.50 on saffron")
    kept = [json.loads(row)["item"] for row in rows(shop)]
    passing = [row for row in kept if "PK" in row or row["sk"]["S"][:2] in ("M#", "T#", "E#")]
    assert {round((int(row["ttl"]["N"]) - shop.app.now().timestamp()) / 86_400) for row in passing} == {10}

    shop.wait(days=11, sweeps=True)

    assert "saffron" not in str(shop.get("sms:+12025550142", "export"))
    assert not [row for row in rows(shop) if b'"ttl"' in row]


def test_a_shorter_retention_applies_at_once_to_what_is_read(world, tmp_path):
    shop = world("assistant", data=tmp_path)
    turn = shop.send("u1", "Spent 42.50 on saffron")
    shop.restart(retention_days=1)

    shop.wait(hours=25, sweeps=True)

    assert "saffron" not in str(shop.get("u1", "export"))
    assert shop.call("GET", f"/turns/{turn}").status == 404


def chat(folder, user, lines, **variables):
    env = os.environ | {"REGULARS_DATA": "data", "REGULARS_BUSINESS": "assistant", **variables}
    (folder / "lines").write_text("\n".join(lines) + "\n")
    with (folder / "lines").open() as typed:
        command = [REGULARS, "chat", "--user", user, "--json"]
        process = subprocess.Popen(command, cwd=folder, env=env, stdin=typed, stdout=subprocess.PIPE)
    (folder / "lines").unlink()
    return process


@pytest.mark.slow
def test_local_state_survives_sigkill_mid_turn_and_then_two_processes_at_once(tmp_path):
    class KillingModel(BaseHTTPRequestHandler):
        def do_POST(self):
            first.kill()

    with ThreadingHTTPServer(("127.0.0.1", 0), KillingModel) as model:
        threading.Thread(target=model.handle_request, daemon=True).start()
        first = chat(tmp_path, "u1", ["Add a task: zero"], OPENAI_BASE_URL=f"http://127.0.0.1:{model.server_port}/v1")
        first.communicate()
    assert first.returncode == -signal.SIGKILL

    both = [chat(tmp_path, "u1", [f"Add a task: {side} {n}" for n in ("one", "two")]) for side in ("left", "right")]
    turns = [json.loads(line) for process in both for line in process.communicate()[0].splitlines()]

    assert [turn["status"] for turn in turns] == ["sent"] * 4
    with contextlib.closing(World(None, "assistant", data=tmp_path / "data")) as shop:
        tasks = sorted(record["fields"]["task"].lower() for record in shop.get("u1", "records")["items"])
        assert tasks == ["left one", "left two", "right one", "right two", "zero"]
        assert (len(shop.outgoing("u1")), shop.conversation("u1").lease) == (5, None)


def test_a_restored_stop_outranks_a_weaker_opt_out_that_was_here(world):
    here, there = world(), world()
    here.send("u", "stop offers")
    there.send("u", "STOP")

    backup.restore(here.app, exported(there), replace=True)

    assert here.says("u", "any gift?")["reason"] == "they said STOP"


def test_an_imported_catalog_is_replaced_only_when_asked(world):
    here = world()
    here.import_catalog("id,name,category,price,tags,stock\np1,Mug,Home,9,,3\n")

    with pytest.raises(Conflict, match="--replace"):
        backup.restore(here.app, exported(world()))


def test_replaying_all_keeps_a_customers_order(world):
    here, there = world(), world()
    turns = [there.send("u", text, drain=False) for text in ("hello", "any gift?")]
    backup.restore(here.app, exported(there))

    replay(here.app, *(letter.id for letter in sorted(list_dead_letters(here.app), key=lambda letter: letter.at)))
    here.wait()

    assert [item["turn_id"] for item in here.outgoing("u")] == turns
