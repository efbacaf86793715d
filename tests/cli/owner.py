"""An owner at a terminal, in a folder of their own, with every outside service on one loopback server."""

import io
import sys
from contextlib import ExitStack
from dataclasses import dataclass

import httpx

from harness.platforms import Platforms
from harness.world import ScriptedModel
from regulars.cli.main import main


class Services(Platforms):
    def __init__(self):
        super().__init__()
        self.model = ScriptedModel()
        self.answers = {"/v1/chat/completions": self.model.handle}
        self.paths = []

    def handle(self, request):
        self.paths.append(request.url.path)
        answer = self.answers.get(request.url.path, super().handle)
        return answer if isinstance(answer, httpx.Response) else answer(request)


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@dataclass
class Done:
    code: int
    text: str


class Owner(ExitStack):
    def __init__(self, home, monkeypatch, capsys):
        super().__init__()
        self.home, self._patch, self._capsys = home, monkeypatch, capsys
        monkeypatch.chdir(home)

    def runs(self, *arguments, types=None):
        self._patch.setattr(sys, "argv", ["regulars", *map(str, arguments)])
        self._patch.setattr(sys, "stdin", io.StringIO() if types is None else Keyboard(types))
        code = 0
        try:
            main()
        except SystemExit as stop:
            code = stop.code
        return Done(code, "".join(self._capsys.readouterr()))

    def writes(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text, encoding="utf-8")

    def sets(self, **settings):
        for name, value in settings.items():
            self._patch.setenv(name.upper(), str(value))

    def connects(self):
        services = Services()
        self.sets(**services.settings(self.enter_context(services.serve())))
        self.sets(openai_base_url=f"{services.base_url}/v1", owner_phone="+15035550199")
        return services
