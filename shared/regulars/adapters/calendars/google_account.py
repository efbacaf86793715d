"""A Google service account, which trades a signed claim for an hour's token."""

import time

import jwt

from regulars.adapters.calendars.requests import ask
from regulars.adapters.http import Service
from regulars.adapters.payload import Payload
from regulars.domain.errors import Refused

_TOKEN_URL = "https://oauth2.googleapis.com/token"
_SCOPE = "https://www.googleapis.com/auth/calendar.events"
_GRANT = "urn:ietf:params:oauth:grant-type:jwt-bearer"
_CLAIM_SECONDS = 3600
_SPARE_SECONDS = 60


class GoogleAccount:
    def __init__(self, key_file: str, base_url: str = "") -> None:
        self._key = Payload.parse(key_file.encode())
        self._url = f"{base_url.rstrip('/')}/token" if base_url else _TOKEN_URL
        self._token, self._good_until = "", 0.0

    def token(self, service: Service, deadline: float) -> str:
        if time.time() >= self._good_until:
            self._renew(service, deadline)
        return self._token

    def forget_token(self) -> None:
        self._good_until = 0

    def _renew(self, service: Service, deadline: float) -> None:
        form = {"grant_type": _GRANT, "assertion": self._signed_claim(service.name)}
        response = ask(service, "POST", self._url, deadline, data=form)
        if not (token := response.json["access_token"].text):
            raise response.account_fault(response.json["error"].code, "Google refused GOOGLE_SERVICE_ACCOUNT_KEY")
        self._token, self._good_until = token, time.time() + response.json["expires_in"].number - _SPARE_SECONDS

    def _signed_claim(self, service: str) -> str:
        now = int(time.time())
        claim = {"iss": self._key["client_email"].text, "scope": _SCOPE, "aud": _TOKEN_URL}
        try:
            return jwt.encode(claim | {"iat": now, "exp": now + _CLAIM_SECONDS}, self._key["private_key"].text, "RS256")
        except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
            raise Refused(service, "the key in GOOGLE_SERVICE_ACCOUNT_KEY is damaged", cause="account") from None
