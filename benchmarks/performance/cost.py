"""Dollars, from the measured requests, tokens and durations. docs/performance.md gives the prices' sources."""

import time
from collections.abc import Sequence
from datetime import timedelta
from statistics import median

import boto3

from benchmarks.performance.report import Row, input_tokens, markdown, tokens
from benchmarks.performance.turns import Mix
from harness.metered.harness import FUNCTIONS, Harness, Turn, empty_stack
from harness.metered.outside import Outside
from regulars.app.ops.sweep import sweep
from regulars.cli.local.template import resources

INPUT_TOKEN, OUTPUT_TOKEN = 0.10e-6, 0.50e-6
WRITE_UNIT, READ_UNIT = 0.625e-6, 0.125e-6
GB_SECOND, INVOCATION = 0.0000133334, 0.20e-6
API_REQUEST, QUEUE_REQUEST, SCHEDULED_RUN, ALARM_MONTH = 1e-6, 0.40e-6, 1e-6, 0.10
_MINUTES = 30 * 24 * 60
_IDLE_POLLS = 5 * 3  # A minute: Lambda keeps five long polls of 20 seconds open.
_QUEUE_REQUESTS_A_WAKE = 3  # Send, receive, delete.


def _lambda(function: str, seconds: float, invocations: int) -> float:
    return FUNCTIONS[function]["MemorySize"] / 1024 * seconds * GB_SECOND + invocations * INVOCATION


def _dollars(turn: Turn) -> dict[str, float]:
    written = sum(tokens(call.answer) for call in turn.calls)
    return {
        "Model": input_tokens(turn) * INPUT_TOKEN + written * OUTPUT_TOKEN,
        "DynamoDB": turn.units.writes * WRITE_UNIT + turn.units.reads * READ_UNIT,
        "Lambda": _lambda("AgentRunner", turn.runner_seconds, turn.wakes)
        + _lambda("Webhook", turn.webhook_seconds, turn.webhooks),
        "API Gateway and SQS": turn.webhooks * API_REQUEST + turn.wakes * _QUEUE_REQUESTS_A_WAKE * QUEUE_REQUEST,
    }


def _per_thousand(turns: Sequence[Turn], count: int) -> dict[str, float]:
    each = list(map(_dollars, turns))
    parts = {part: sum(dollars[part] for dollars in each) / count * 1000 for part in each[0]}
    return parts | {"Total": sum(parts.values())}


def of_turns(mix: Mix) -> tuple[Row, str]:
    ours, theirs = (_per_thousand(side, len(mix.turns)) for side in ([*mix.turns, *mix.reports], mix.baseline))
    row = Row(
        "Cost of 1,000 turns", "≤ $0.40", f"${ours['Total']:.2f}", f"${theirs['Total']:.2f}", ours["Total"] <= 0.4
    )
    lines = ([part, f"${ours[part]:.3f}", f"${theirs[part]:.3f}"] for part in ours)
    return row, markdown(["1,000 turns", "Regulars", "Baseline"], lines)


def of_an_idle_month(session: boto3.Session) -> str:
    harness, seconds = Harness(session, empty_stack(session), Outside(), "gift-shop"), []
    for _ in range(9):
        harness.ledger.take()
        started = time.perf_counter()
        sweep(harness.app, ahead=timedelta(minutes=1))
        seconds.append(time.perf_counter() - started)
    units, alarms = harness.ledger.take(), len(resources("AWS::CloudWatch::Alarm"))
    one_sweep = _lambda("Sweeper", median(seconds), 1) + units.reads * READ_UNIT + SCHEDULED_RUN
    parts = {
        f"{alarms} alarms": alarms * ALARM_MONTH,
        f"{_IDLE_POLLS * _MINUTES:,} empty polls of the queue": _IDLE_POLLS * _MINUTES * QUEUE_REQUEST,
        f"{_MINUTES:,} sweeps, of {median(seconds) * 1000:.0f} ms and {units.reads:g} read units": _MINUTES * one_sweep,
    }
    parts["Total"] = sum(parts.values())
    return markdown(["An idle month", "Regulars"], ([part, f"${dollars:.2f}"] for part, dollars in parts.items()))
