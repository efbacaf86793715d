"""Plays every scenario several times, some at once, and adds up what happened."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue

import boto3

from regulars.adapters.models import hosted_model
from regulars.adapters.models.hosted import HostedModel
from regulars.adapters.models.stand_in import StandIn
from regulars.agent.outages import MODEL
from regulars.cli.eval.judge import Seen, faults
from regulars.cli.eval.sandbox import Cast, Sandbox
from regulars.cli.eval.scenarios import Scenario, Step
from regulars.cli.local.session import sealed_session
from regulars.cli.stack import aws_errors
from regulars.domain.errors import Refused
from regulars.domain.usage import Meter
from regulars.domain.words import words
from regulars.ports import Answer, Model, Prompt


@dataclass(frozen=True)
class Played:
    step: Step
    seen: Seen
    faults: list[str]


@dataclass(frozen=True)
class Result:
    scenario: Scenario
    runs: list[list[Played]] = field(default_factory=list)

    @property
    def failed(self) -> list[list[Played]]:
        return [run for run in self.runs if any(played.faults for played in run)]

    @property
    def passes(self) -> int:
        return len(self.runs) - len(self.failed)


class _Saving:
    """Saves each request as the provider is given it, and the answer."""

    def __init__(self, model: Model, hosted: HostedModel, stem: Path) -> None:
        self.name, self._model, self._hosted, self._stem, self._count = model.name, model, hosted, stem, 0

    def ask(self, prompt: Prompt, *, returns: type[Answer], meter: Meter) -> Answer:
        self._count += 1
        question = self._hosted.question(prompt, returns)
        path = self._stem.with_name(f"{self._stem.name}-{self._count:02}-{prompt.purpose}.txt")
        text = (
            f"=== system\n{question.system}\n\n=== user\n{question.user}\n\n=== schema\n{json.dumps(question.schema)}\n"
        )
        path.write_text(text, encoding="utf-8")
        answer = self._model.ask(prompt, returns=returns, meter=meter)
        path.write_text(f"{text}\n=== answer of {self.name}\n{answer.model_dump_json()}\n", encoding="utf-8")
        return answer


class Evaluation:
    def __init__(self, cast: Cast, *, prompts: Path | None = None) -> None:
        self.cast, self._prompts, self._has_answered = cast, prompts, False
        is_offline = cast.settings.uses_stand_in
        with aws_errors():  # Bedrock needs a Region.
            hosted = hosted_model(cast.settings, cast.http, sealed_session() if is_offline else boto3.Session())
        assert isinstance(hosted, HostedModel)
        self._hosted = hosted
        self.model: Model = StandIn() if is_offline else hosted

    def run(self, scenarios: Sequence[Scenario], *, times: int, at_once: int, done: Callable[[], None]) -> list[Result]:
        results = [Result(scenario) for scenario in scenarios]
        plays = [(number, turn) for turn in range(times) for number in range(len(scenarios))]
        stages: SimpleQueue[Sandbox] = SimpleQueue()

        def play(number: int, is_first: bool) -> list[Played]:
            scenario, sandbox, model = scenarios[number], stages.get(), self.model
            if self._prompts and is_first:
                name = f"{number + 1:02}-{'-'.join(words(scenario.name))[:60]}"
                model = _Saving(model, self._hosted, self._prompts / name)
            try:
                return self._play(sandbox, scenario, model)
            finally:
                stages.put(sandbox)

        with ExitStack() as stack:
            for _ in range(min(at_once, len(plays))):
                stages.put(stack.enter_context(Sandbox(self.cast)))
            pool = ThreadPoolExecutor(at_once)
            stack.callback(pool.shutdown, cancel_futures=True)
            for number, future in [(number, pool.submit(play, number, not turn)) for number, turn in plays]:
                results[number].runs.append(future.result())
                done()
        return results

    def _play(self, sandbox: Sandbox, scenario: Scenario, model: Model) -> list[Played]:
        sandbox.begin(scenario, model)
        run = []
        for step in scenario.turn:
            seen = sandbox.play(step, scenario.channel)
            run.append(Played(step, seen, faults(step, seen)))
            self._has_answered |= bool(seen.turn.receipt.model_calls)
            # An outage halfway fails its own runs. One from the start leaves nothing to measure.
            if not self._has_answered and (outage := sandbox.app.store.shop.state().troubles.get(MODEL)):
                raise Refused("The model does not answer", f"{outage.reason}. `regulars doctor` checks it.")
        return run
