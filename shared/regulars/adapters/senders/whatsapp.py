"""WhatsApp's Cloud API."""

import re
from typing import Any

import httpx

from regulars.adapters.senders.graph_api import GraphApi
from regulars.domain.errors import Refused
from regulars.ports import MessagePart
from regulars.settings import Settings

_NUMBER = re.compile(r"\+?([0-9]+)")


class WhatsApp:
    idempotent = False

    def __init__(self, settings: Settings, http: httpx.Client) -> None:
        self._graph = GraphApi("whatsapp", settings, http, lambda: settings.whatsapp_token)
        self._number_id = settings.whatsapp_phone_number_id

    def send(self, part: MessagePart) -> str:
        number = _NUMBER.fullmatch(part.to)
        body: dict[str, Any] = {"messaging_product": "whatsapp", "biz_opaque_callback_data": part.key}
        body |= {"to": f"+{number[1]}"} if number else {"recipient": part.to}
        if part.template:
            body |= {"type": "template", "template": _template(part)}
        else:
            body |= {"type": "text", "text": {"body": part.text}}
        return self._graph.send(f"{self._number_id}/messages", body)

    def check(self) -> str:
        number = self._graph.get(self._number_id, fields="display_phone_number,verified_name,webhook_configuration")
        levels = ("phone_number", "whatsapp_business_account", "application")  # The narrowest one applies.
        url = next(filter(None, (number["webhook_configuration"][level].text for level in levels)), "")
        if not url:
            mend = "no webhook is set; enter PUBLIC_URL/webhook/whatsapp under WhatsApp > Configuration in the app"
            raise Refused("whatsapp", mend, cause="account")
        return f"{number['verified_name'].text} on {number['display_phone_number'].text}, with webhooks to {url}"


def _template(part: MessagePart) -> dict[str, Any]:
    # A value may be neither empty nor hold a line break.
    values = [{"type": "text", "text": " ".join(value.split()) or "-"} for value in part.template_values]
    return {
        "name": part.template,
        "language": {"code": part.template_language.replace("-", "_") or "en_US"},
        "components": [{"type": "body", "parameters": values}] if values else [],
    }
