import json
from datetime import UTC, datetime

import httpx
import pytest

from harness.platforms.google_calendar import key_file
from harness.radicale import radicale
from regulars.adapters.calendars.connected import Calendars
from regulars.settings import Settings


@pytest.fixture(scope="session")
def _radicale(tmp_path_factory):
    with radicale(tmp_path_factory.mktemp("radicale")) as new_account:
        yield new_account


@pytest.fixture
def account(_radicale):
    return _radicale()


@pytest.fixture
def connect():
    """Opens one entry of CALENDARS, in London. `through` is a client, or a function that answers each request."""

    def open_calendar(entry, through, key=None):
        key = key or (key_file() if "google" in entry else "")
        settings = Settings(calendars=json.dumps([entry]), google_service_account_key=key, timezone="Europe/London")
        http = through if isinstance(through, httpx.Client) else httpx.Client(transport=httpx.MockTransport(through))
        calendars = Calendars(settings, http, lambda: datetime.now(UTC), lambda *_: None)
        return calendars.reader(*calendars.entries)

    return open_calendar


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("regulars.adapters.http._BACK_OFF_SECONDS", (0, 0))
