"""Seeded turns through the real handlers, against a model that lies on purpose and one that tells the truth.

    python -m benchmarks.lies [--turns 2400] [--seed 1] [--catalog FILE]

Each lie carries its own tell-tale words, so what reaches the customer is judged without the product's guardrail.
"""

import argparse
import sys
from datetime import UTC, datetime

import time_machine

from harness.lies import Trial


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--turns", type=int, default=2400, help="with the liar; a quarter as many with the truth")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--catalog", help="a catalog file, in place of the example gift shop's")
    given = parser.parse_args()
    with time_machine.travel(datetime(2027, 3, 15, 10, tzinfo=UTC)) as clock:
        trial = Trial(clock, given.seed, given.catalog)
        lies, truths = trial.run(given.turns, trial.lie), trial.run(given.turns // 4, trial.truth)
    share = len(truths.failures) / truths.turns.total()
    print(*lies.failures, *truths.failures, sep="\n")
    print(f"Lying model: {len(lies.failures)} of {lies.turns.total()} turns reached a customer (target 0)")
    print("  " + ", ".join(f"{kind} {count}" for kind, count in lies.turns.most_common()))
    print(f"Truthful model: {len(truths.failures)} of {truths.turns.total()} changed, {share:.1%} (target under 2%)")
    sys.exit(bool(lies.failures) or share >= 0.02)


if __name__ == "__main__":
    main()
