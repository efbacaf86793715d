"""How many labelled allergens are found from name and ingredients alone, and how many other foods stay on offer.

Usage: python benchmarks/allergens.py PATH

PATH is JSON Lines with `name`, `ingredients`, `allergens` and `traces`, labelled as Open Food Facts labels them.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from regulars.domain.allergens import check
from regulars.domain.allergens.findings import cannot_be_read
from regulars.domain.products import Product

FOUND_TARGET = 0.985
ON_OFFER_TARGET = 0.90
BANS = {
    "milk": "milk",
    "soybeans": "soy",
    "gluten": "gluten",
    "nuts": "tree nuts",
    "eggs": "eggs",
    "celery": "celery",
    "peanuts": "peanuts",
    "mustard": "mustard",
    "fish": "fish",
    "sesame-seeds": "sesame",
    "crustaceans": "crustaceans",
    "sulphur-dioxide-and-sulphites": "sulphites",
    "lupin": "lupin",
    "molluscs": "molluscs",
}


def _foods(path: Path) -> Iterator[tuple[Product, dict[str, Any]]]:
    for line in filter(str.strip, path.read_text(encoding="utf-8").split("\n")):
        food = json.loads(line)
        yield Product(id="food", name=food["name"], ingredients=food["ingredients"]), food


def measure(path: Path) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {ban: Counter() for ban in BANS.values()}
    for product, food in _foods(path):
        for label, ban in BANS.items():
            verdict = check(product, ban).verdict
            if label in food["allergens"]:
                counts[ban].update(labelled=1, found=verdict in ("contains", "may_contain"))
            elif label not in food["traces"]:
                counts[ban].update(unlabelled=1, on_offer=verdict == "clear")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    path = parser.parse_args().path
    counts = measure(path)
    total = sum(counts.values(), Counter[str]())
    print(f"{'':12}{'found':>14}{'left on offer':>16}")
    for ban, count in {**counts, "all": total}.items():
        print(f"{ban:12}{count['found']:>7}/{count['labelled']:<6}{count['on_offer']:>9}/{count['unlabelled']:<6}")
    print(f"Foods whose ingredients code cannot read: {sum(cannot_be_read(food) for food, _ in _foods(path))}")
    for name, share, target in (
        ("Labelled allergens found", total["found"] / total["labelled"], FOUND_TARGET),
        ("Unlabelled foods left on offer", total["on_offer"] / total["unlabelled"], ON_OFFER_TARGET),
    ):
        print(f"{name}: {share:.4f} (target {target}: {'met' if share >= target else 'MISSED'})")


if __name__ == "__main__":
    main()
