"""Signed events for an outside dashboard or n8n, in the Standard Webhooks manner."""

import time

import httpx

from regulars.adapters.http import Service
from regulars.adapters.webhooks.signatures import standard_signature
from regulars.domain.errors import Refused
from regulars.ports import MessagePart
from regulars.settings import Settings


class Dashboard:
    idempotent = True  # The receiver drops a repeated `webhook-id`.

    def __init__(self, settings: Settings, http: httpx.Client) -> None:
        self._service = Service("dashboard", http)
        self._url = settings.dashboard_url
        self._secret = settings.dashboard_secret

    def send(self, part: MessagePart) -> str:
        body = part.text.encode(errors="replace")
        reply = self._service.request("POST", self._url, headers=self._signed(part.key, body), content=body, seconds=10)
        if reply.status in (404, 405, 410) or 300 <= reply.status < 400:
            raise reply.account_fault("", "nothing takes a POST at DASHBOARD_URL")
        if not reply.ok:
            raise reply.fault()
        return part.key

    def check(self) -> str:
        reply = self._service.request("HEAD", self._url, headers=self._signed("check", b""))
        if reply.status > 501:  # A receiver that only knows POST answers 404, 405 or 501.
            raise reply.fault()
        return "The receiver is reachable. Only a real event can show that it has the same secret"

    def _signed(self, key: str, body: bytes) -> dict[str, str]:
        timestamp = str(int(time.time()))
        try:
            signature = standard_signature(self._secret, key, timestamp, body)
        except ValueError:
            mend = "DASHBOARD_SECRET starts with whsec_, so the rest must be base64"
            raise Refused(self._service.name, mend, cause="account") from None
        return {
            "content-type": "application/json",
            "webhook-id": key,
            "webhook-timestamp": timestamp,
            "webhook-signature": signature,
        }
