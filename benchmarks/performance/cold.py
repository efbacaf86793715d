"""Cold starts of the built functions on Lambda's Python, each in a new process that can see only the layer.

A function and its libraries start together on one core, and their CPU times are compared. A shared machine's speed
changes by a third from one second to the next, and this way both meet the same changes.
"""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from statistics import median
from typing import Any, NamedTuple

from botocore.loaders import Loader

from benchmarks.performance.report import Row
from harness.metered import seeds
from harness.metered.harness import Harness, empty_stack, wake_event, webhook_event
from harness.metered.outside import Outside
from harness.metered.script import GIFT_SHOP
from infra.lambda_runtime import LAYER_ONLY
from infra.ministack import Ministack
from infra.tools import BUILD, LAMBDA_PYTHON
from regulars.settings import Settings

_ROUNDS = 9
_SECRETS = "/regulars/cold"
_CLIENTS = '\nboto3.client("dynamodb"), boto3.client("sqs")'
_WEBHOOK_LIBRARIES = "import boto3, aws_lambda_powertools.event_handler"
_RUNNER_LIBRARIES = """import boto3, aws_lambda_powertools.utilities.batch, babel.numbers, httpcore, httpx, jinja2
import langgraph.graph, langgraph_checkpoint_aws, price_parser, pydantic, pydantic_settings, Stemmer"""
# The layer's botocore has had its data cut down. This gives it back what it is published with.
_AS_PUBLISHED = f"import botocore.loaders; botocore.loaders.Loader.BUILTIN_DATA_PATH = {Loader.BUILTIN_DATA_PATH!r}\n"
_BASELINE = f"{_RUNNER_LIBRARIES}{_CLIENTS}\nimport langchain_openai"
_PROBE = """
import json, os, re, sys, time, types
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
event, started = json.load(sys.stdin), time.process_time()
exec(sys.argv[1])
ready = time.process_time()
answer = event and handler.handler(event, types.SimpleNamespace(get_remaining_time_in_millis=lambda: 240_000))
done = time.process_time()
assert not answer or (answer.get("statusCode", 200) == 200 and not answer.get("batchItemFailures")), answer
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
print(json.dumps([(ready - started) * 1000, (done - ready) * 1000, peak, "langgraph" in sys.modules]))
"""


class Start(NamedTuple):
    init: float
    first_event: float
    peak_mib: float
    has_langgraph: bool


def _start(
    code: str, env: Mapping[str, str], function: str = "", event: Any = None, python: Any = LAMBDA_PYTHON
) -> Start:
    command = [python, "-c", _PROBE, code]
    done = subprocess.run(
        command, input=json.dumps(event), env=env, cwd=BUILD / function, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"A cold start failed:\n{done.stdout}{done.stderr}")
    return Start(*json.loads(done.stdout.splitlines()[-1]))


def _as_deployed(aws: Ministack, harness: Harness) -> dict[str, str]:
    """Secrets go to SSM, and the other settings into the environment."""
    ssm, env = aws.session.client("ssm"), {"REGULARS_DEPLOYED": "true", "REGULARS_SECRETS_PATH": _SECRETS}
    for name, value in harness.settings.items():
        if Settings.model_fields[name].repr:
            env[name.upper()] = str(value)
        else:
            ssm.put_parameter(Name=f"{_SECRETS}/{name.upper()}", Value=value, Type="SecureString")
    return env | aws.aws_env | LAYER_ONLY


def _beside_its_libraries(function: str, libraries: str, env: Mapping[str, str], event: Any) -> dict[str, Start]:
    with ThreadPoolExecutor(3) as pool:
        starts = {
            "ours": pool.submit(_start, "import handler", env, function, event),
            "imports": pool.submit(_start, libraries, env),
            "with_clients": pool.submit(_start, _AS_PUBLISHED + libraries + _CLIENTS, env),
        }
    return {name: start.result() for name, start in starts.items()}


def _ratio(rounds: list[dict[str, Start]], against: str) -> tuple[float, str]:
    ratios = [each["ours"].init / each[against].init for each in rounds]
    ours, theirs = (median(each[name].init for each in rounds) for name in ("ours", against))
    spread = f"{min(ratios):.2f}× to {max(ratios):.2f}×"
    return median(ratios), f"{median(ratios):.2f}× ({ours:,.0f} ms against {theirs:,.0f} ms; rounds from {spread})"


def rows(aws: Ministack) -> Iterator[Row]:
    outside, webhooks, runners = Outside(), [], []
    outside.ahead = timedelta()  # The functions go by the real clock.
    with outside.serve():
        harness = Harness(aws.session, empty_stack(aws.session), outside, "gift-shop")
        harness.app.store.shop.replace_catalog(seeds.products(10_000), "import")
        env, outside.line = _as_deployed(aws, harness), GIFT_SHOP[0]
        for number in range(_ROUNDS):
            message = webhook_event(outside.inbound.message("messenger", str(7000 + number), outside.line.text))
            webhooks.append(_beside_its_libraries("Webhook", _WEBHOOK_LIBRARIES, env, message))
            runners.append(
                _beside_its_libraries("AgentRunner", _RUNNER_LIBRARIES, env, wake_event(harness.next_wake()))
            )
    assert sum("shop.example.com" in sent.text for sent in outside.delivered) == _ROUNDS
    baseline = median(_start(_BASELINE, aws.aws_env, python=sys.executable).init for _ in range(3))
    webhook, runner = ([each["ours"] for each in rounds] for rounds in (webhooks, runners))
    assert all(start.has_langgraph for start in runner)
    (ratio, shown), has_langgraph = _ratio(webhooks, "imports"), any(start.has_langgraph for start in webhook)
    yield Row(
        "Webhook cold start, against importing boto3 and Powertools",
        "≤ 1.7×; no LangGraph",
        f"{shown}; {'with' if has_langgraph else 'no'} LangGraph",
        met=ratio <= 1.7 and not has_langgraph,
    )
    yield Row("The same, if those also make two clients", "", _ratio(webhooks, "with_clients")[1])
    ratio, shown = _ratio(runners, "with_clients")
    measure = "Runner cold start, against its libraries and two clients"
    yield Row(measure, "≤ 1.15×", shown, f"{baseline:,.0f} ms for its imports", ratio <= 1.15)
    firsts = "; ".join(f"{median(start.first_event for start in starts):,.0f} ms" for starts in (webhook, runner))
    yield Row("Then the first event, besides the model: webhook; runner with 10,000 products", "", firsts)
    peak = max(start.peak_mib for start in runner)
    yield Row("Runner's peak memory, 10,000 products", "< 200 MiB", f"{peak:.0f} MiB", met=peak < 200)
    yield Row("Webhook's peak memory", "", f"{max(start.peak_mib for start in webhook):.0f} MiB")
    layer = sum(path.stat().st_size for path in (BUILD / "Layer").rglob("*") if path.is_file()) / 2**20
    yield Row("Layer, with `.pyc`", "≤ 160 MiB", f"{layer:.0f} MiB", met=layer <= 160)
