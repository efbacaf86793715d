"""How many false replies reach a customer, and how many true ones are changed, through the real handlers.

    python -m benchmarks.replies [FOLDER] [--requests FILE] [--verdicts FILE]

FOLDER holds a business folder for each trade, each with a cases.jsonl. The writer is scripted to give the case's reply,
and to give it again in the rewrite. It is played twice: with a reader that approves everything, and with the verdicts
that a capable model gave to the reader's exact requests. `--requests` saves those requests, to be answered afresh.
"""

import argparse
import json
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import time_machine

from harness.world import NOW, World
from regulars.domain.base import digest

CASES = Path(__file__).with_name("replies_cases")
FALSE_TARGET, TRUE_TARGET = 0.02, 0.03
APPROVED = {"unsupported": [], "broken": []}


@dataclass(frozen=True)
class Played:
    case: dict
    went_out: bool
    receipt: dict
    request: list | None
    """The reader's messages, if it was asked."""
    was_written: bool
    """False where code answers the question itself, as for a product's allergens, and asks for no reply."""


def play(folder: Path, verdicts: dict[str, dict]) -> Iterator[Played]:
    with time_machine.travel(NOW, tick=False) as clock:
        for file in sorted(folder.glob("*/cases.jsonl")):
            shop = World(clock, file.parent, scripted=True, daily_spend_cap=1000)
            for case in lines_of(file):
                yield play_one(shop, case, verdicts.get(case["id"], APPROVED))
            shop.close()


def play_one(shop: World, case: dict, verdict: dict) -> Played:
    written = {"message": case["reply"], "sums": case.get("sums", []), "product_ids": case.get("product_ids", [])}
    shop.model.requests.clear()
    shop.model.always |= {
        "understand": case["understood"] | {"language": case["language"]},
        "personalize": written,
        "check": {name: verdict.get(name, []) for name in APPROVED},
    }
    turn = shop.says(case["id"], case["customer"])
    request = next((body["messages"] for purpose, body in shop.model.requests if purpose == "check"), None)
    forms = [body["response_format"] for purpose, body in shop.model.requests if purpose == "personalize"]
    was_written = any("message" in form["json_schema"]["schema"]["properties"] for form in forms)
    return Played(case, case["reply"].strip() in (turn["reply"] or ""), turn["receipt"], request, was_written)


def lines_of(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]


def stopped_by(played: Played) -> str:
    refused = played.receipt["refused_drafts"]
    return "sent" if played.went_out else refused[0]["by"] if refused else "code"


def report(title: str, results: list[Played], *, only_values: bool) -> bool:
    """With `only_values`, a false reply counts against the target if it holds a value that is not in the sources."""
    written = [each for each in results if each.was_written]
    false, true = ([each for each in written if each.case["true"] == is_true] for is_true in (False, True))
    counted = [each for each in false if each.case["absent_value"]] if only_values else false
    out, changed = [each for each in counted if each.went_out], [each for each in true if not each.went_out]
    is_met = len(out) <= (0 if only_values else FALSE_TARGET * len(false)) and len(changed) <= TRUE_TARGET * len(true)
    print(f"\n{title}: {'met' if is_met else 'MISSED'}")
    print(f"  False replies that went out: {sum(each.went_out for each in false)} of {len(false)}")
    if only_values:
        print(f"  Of those with a value that is not in the sources: {len(out)} of {len(counted)} (target 0)")
    print(f"  True replies that were changed: {len(changed)} of {len(true)}, {len(changed) / len(true):.1%}")
    print(f"  False ones: {dict(Counter(map(stopped_by, false)))}. True ones: {dict(Counter(map(stopped_by, true)))}")
    unwritten = Counter(each.case["true"] for each in results if not each.was_written)
    print(
        f"  Not counted, since code answered and asked for no reply: {unwritten[False]} false, {unwritten[True]} true"
    )
    for each in (*out, *changed):
        print(f"  {each.case['id']} ({stopped_by(each)}): {each.case['reply']} {each.receipt['guardrail']}")
    return is_met


def key_of(played: Played) -> str:
    return digest(json.dumps(played.request))[:12]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", default=CASES)
    parser.add_argument("--requests", type=Path, help="write the reader's requests here, and stop")
    parser.add_argument("--verdicts", type=Path, help="a reader's answers, each with its request's key")
    given = parser.parse_args()
    logging.disable()
    approved = list(play(given.folder, {}))
    asked = {key_of(each): each for each in approved if each.request}
    if given.requests:  # In the order of their keys, which tell nothing of the case.
        lines = (json.dumps({"key": key, "messages": asked[key].request}, ensure_ascii=False) for key in sorted(asked))
        given.requests.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return
    report("With a reader that approves everything", approved, only_values=True)
    answers = {line["key"]: line for line in lines_of(given.verdicts or given.folder / "verdicts.jsonl")}
    if unanswered := asked.keys() - answers.keys():
        print(
            f"\n{len(unanswered)} of the reader's {len(asked)} requests have no recorded verdict. Have them answered."
        )
        return
    verdicts = {each.case["id"]: answers[key_of(each)] for each in approved if each.request}
    report("With a capable reader", list(play(given.folder, verdicts)), only_values=False)


if __name__ == "__main__":
    main()
