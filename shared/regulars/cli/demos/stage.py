"""What the demos share: a local run that ignores this machine's settings, and a way to narrate it."""

import json
from datetime import datetime, timedelta
from typing import Any

import httpx

from regulars.app.ops.sweep import wake_due
from regulars.cli.local.gateway import http_event
from regulars.cli.local.runtime import Local
from regulars.cli.terminal import out, safe, said
from regulars.settings import Settings
from regulars.wiring import Wired


class Stage(Local):
    def __init__(self, business: str, *, http: httpx.Client | None = None, **settings: Any) -> None:
        super().__init__(Settings.model_construct(regulars_business=business, **settings), keeps=False, http=http)
        self._steps = 0

    def introduce(self) -> None:
        out.print(safe(f"{self.app.store.shop.business().name}, an example business", "bold"))
        out.print("The real handlers, queue and graph, on an AWS emulator. A few keyword rules stand in for the model.")

    def step(self, title: str) -> None:
        self._steps += 1
        out.print(f"\n{self._steps}. {title}", style="bold underline")

    def note(self, text: str) -> None:
        said("", text, "dim")

    def skip_to(self, moment: datetime) -> None:
        """Set the clock forward, and do what has come due."""
        before = self.app
        self.app = Wired(
            before.settings.model_copy(update={"regulars_now": moment}), self.aws.session, http=before.http
        )
        self.app.checkpoints, self.app.agent = before.checkpoints, before.agent
        wake_due(self.app, timedelta())
        self.drain()

    def request(self, method: str, path: str, body: Any = None) -> Any:
        answer = self.handle(http_event(method, path, {"content-type": "application/json"}, json.dumps(body)))
        self.drain()
        return json.loads(answer["body"])

    def converse(self, user_id: str, name: str, text: str, **more: str) -> dict[str, Any]:
        said(name, text, "green")
        pending = self.request("POST", "/webhook/message?wait=0", {"user_id": user_id, "text": text, **more})
        turn: dict[str, Any] = self.request("GET", f"/turns/{pending['turn_id']}")
        said("assistant", turn["reply"], "cyan")
        return turn
