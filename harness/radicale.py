"""A real CalDAV server on loopback."""

import os
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

import httpx

from infra.servers import HOST, free_port, server

PASSWORD = "app-password-1234"
_USERS = [f"user{number}" for number in range(100)]


@dataclass
class Account:
    base: str
    user: str
    http: httpx.Client

    def setting(self, path="", **more):
        """An entry of CALENDARS."""
        return {"caldav": self.base + path, "user": self.user, "password": PASSWORD} | more

    def request(self, method, path, **parts):
        return self.http.request(method, self.base + path, auth=(self.user, PASSWORD), **parts).raise_for_status()

    def make_calendar(self, name, holds="VEVENT"):
        """Gives its path."""
        body = f"""<c:mkcalendar xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><d:set><d:prop>
        <d:displayname>{name}</d:displayname>
        <c:supported-calendar-component-set><c:comp name="{holds}"/></c:supported-calendar-component-set>
        </d:prop></d:set></c:mkcalendar>"""
        path = f"/{self.user}/{name.lower()}/"
        self.request("MKCALENDAR", path, content=body)
        return path

    def lines(self, path, name):
        """The values of one property, in all of a calendar's events."""
        text = self.request("GET", path).text.replace("\r\n ", "")
        return [line.partition(":")[2] for line in text.splitlines() if line.startswith(name)]


@contextmanager
def radicale(folder):
    """Gives a function that opens a new, empty account."""
    port, numbers = free_port(), count()
    (folder / "users").write_text("".join(f"{user}:{PASSWORD}\n" for user in _USERS))
    options = {
        "server-hosts": f"{HOST}:{port}",
        "storage-filesystem-folder": folder / "calendars",
        "auth-type": "htpasswd",
        "auth-htpasswd-filename": folder / "users",
        "auth-htpasswd-encryption": "plain",
        "auth-delay": 0,
    }
    command = [
        sys.executable,
        "-m",
        "radicale",
        "--config",
        "",
        *(f"--{name}={value}" for name, value in options.items()),
    ]
    with server(command, port, os.environ, folder, folder / "log"), httpx.Client(trust_env=False) as http:
        yield lambda: Account(f"http://{HOST}:{port}", _USERS[next(numbers)], http)
