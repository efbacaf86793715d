"""A mix of warm turns on the three example businesses, each taken by us and then by the baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix
from statistics import mean, median

import boto3

from benchmarks.performance.baseline import Baseline
from benchmarks.performance.report import Row, dynamodb_rows, input_tokens, median_tokens, tokens
from harness.metered import seeds
from harness.metered.harness import Harness, Turn, empty_stack
from harness.metered.outside import MODEL_SECONDS, Outside
from harness.metered.script import AUTO_SHOP, MIX, STOP, YES

_OURS, _THEIRS, _WARM_UP = "+15035550123", "+15035550124", "+15035550125"


@dataclass
class Mix:
    ours: dict[str, list[Turn]] = field(default_factory=dict)
    baseline: list[Turn] = field(default_factory=list)
    reports: list[Turn] = field(default_factory=list)
    """What each platform's later word about one reply costs: an echo, or WhatsApp's three statuses."""
    special: dict[str, int] = field(default_factory=dict)

    @property
    def turns(self) -> list[Turn]:
        return [turn for turns in self.ours.values() for turn in turns]


def take_turns(session: boto3.Session) -> Mix:
    mix, outside = Mix(), Outside(MODEL_SECONDS)
    with outside.serve():
        stands = {business: Harness(session, empty_stack(session), outside, business) for business in MIX}
        for business, (channel, lines) in MIX.items():
            harness, baseline = stands[business], Baseline(stands[business])
            harness.says(channel, _WARM_UP, lines[0])
            baseline.says(channel, _WARM_UP, lines[0])
            for line in lines:
                mix.ours.setdefault(business, []).append(harness.says(channel, _OURS, line))
                mix.reports.append(harness.report_delivery())
                mix.baseline.append(baseline.says(channel, _THEIRS, line))
        mix.special["yes"] = len(stands["assistant"].says("whatsapp", _OURS, YES).calls)
        mix.special["stop"] = len(stands["assistant"].says("whatsapp", _OURS, STOP).calls)
        seeds.prose_rules(stands["auto-shop"].app)
        mix.special["rules"] = len(stands["auto-shop"].says("instagram", _OURS, AUTO_SHOP[1]).calls)
        seeds.customers(stands["gift-shop"].app, [seeds.today(stands["gift-shop"].app)])
        mix.special["birthday"] = len(stands["gift-shop"].greet())
    return mix


def rows(mix: Mix) -> Iterator[Row]:
    ours, theirs, special = mix.turns, mix.baseline, mix.special
    most = max(len(turn.calls) for turn in ours)
    yield Row(
        "Model calls: birthday; message; with prose rules; STOP; bare yes",
        "≤ 2; ≤ 3; ≤ 3; 0; 0",
        f"{special['birthday']}; {most}; {special['rules']}; {special['stop']}; {special['yes']}",
        f"{max(len(turn.calls) for turn in theirs)} for any message",
        special["birthday"] <= 2 and max(most, special["rules"]) <= 3 and not special["stop"] + special["yes"],
    )
    unchanging = sum(map(_unchanging_tokens, mix.ours.values())) / sum(map(input_tokens, ours))
    characters = min(sum(len(call.text) for call in turn.calls) / input_tokens(turn) for turn in ours)
    yield Row(
        "Input tokens a turn, schemas included, turns 1 to 10",
        "≤ 2,600, the unchanging part first",
        f"{median_tokens(ours):,.0f}; the first {unchanging:.0%} unchanging",
        f"{median_tokens(theirs):,.0f}",
        median_tokens(ours) <= 2600 and unchanging > 0.5,
    )
    yield Row("Characters a token, fewest in any turn", "", f"{characters:.2f}")
    each = ", ".join(f"{business} {_over_model(turns):.2f}×" for business, turns in mix.ours.items())
    yield Row(
        "Wake to send, against its model time",
        "≤ 1.2×",
        f"{_over_model(ours):.2f}× ({each})",
        met=_over_model(ours) <= 1.2,
    )
    seconds, their_seconds = (median(turn.to_send for turn in side) for side in (ours, theirs))
    yield Row(
        "Wake to send, against the baseline",
        "≤ 0.6×",
        f"{seconds / their_seconds:.2f}× ({seconds * 1000:,.0f} ms)",
        f"{their_seconds * 1000:,.0f} ms",
        seconds <= 0.6 * their_seconds,
    )
    yield from dynamodb_rows("turns 1 to 10", ours, theirs)
    requests, writes = (mean(getattr(turn.units, name) for turn in mix.reports) for name in ("requests", "writes"))
    yield Row("Later, a reply's echo or statuses, mean", "", f"{requests:.0f} requests, {writes:.0f} write units")


def _over_model(turns: Sequence[Turn]) -> float:
    return median(turn.to_send / (len(turn.calls) * MODEL_SECONDS) for turn in turns)


def _unchanging_tokens(turns: Sequence[Turn]) -> int:
    """Of each call, the start that it shares with every other call for the same form."""
    texts: dict[str, list[str]] = {}
    for call in (call for turn in turns for call in turn.calls):
        texts.setdefault(str(call.schema), []).append(call.text)
    return sum(tokens(commonprefix(same)) * len(same) for same in texts.values() if len(same) > 1)  # noqa: RUF071
