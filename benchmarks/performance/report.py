"""The rows of the table, and the sums that several parts need."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import mean, median

import bpe_openai

from harness.metered.harness import Turn

TOKENIZER = "o200k_base"


@dataclass(frozen=True)
class Row:
    measure: str
    target: str
    ours: str
    baseline: str = ""
    met: bool | str = ""
    """Empty where there is no target, and in words where it is met in part."""

    @property
    def cells(self) -> list[str]:
        result = {True: "met", False: "**missed**"}.get(self.met, self.met)
        return [self.measure, self.target, self.ours, self.baseline, result]


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


@cache
def tokens(text: str) -> int:
    return len(bpe_openai.get_encoding(TOKENIZER).encode(text))


def input_tokens(turn: Turn) -> int:
    return sum(tokens(call.text) for call in turn.calls)


def median_tokens(turns: Iterable[Turn]) -> float:
    return median(map(input_tokens, turns))


def _spread(counts: Sequence[int]) -> str:
    return f"{median(counts):g} (from {min(counts)} to {max(counts)}, mean {mean(counts):.1f})"


def _budget(measure: str, most: int, ours: Sequence[int], theirs: Sequence[int]) -> Row:
    over = sum(count > most for count in ours)
    result = f"met by the median, **missed** by {over} of {len(ours)}" if over and median(ours) <= most else not over
    return Row(measure, f"≤ {most}", _spread(ours), _spread(theirs), result)


def dynamodb_rows(which: str, ours: Sequence[Turn], theirs: Sequence[Turn]) -> Iterator[Row]:
    for measure, name, most in (("DynamoDB requests", "requests", 20), ("Write units", "writes", 25)):
        counts = ([getattr(turn.units, name) for turn in side] for side in (ours, theirs))
        yield _budget(f"{measure} a turn, {which}", most, *counts)


def growth(large: float, small: float, unit: str = "", digits: int = 0) -> str:
    return f"{large / small:.2f}× ({large:,.{digits}f}{unit} against {small:,.{digits}f}{unit})"
