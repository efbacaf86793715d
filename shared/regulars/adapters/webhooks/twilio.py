"""Twilio's webhooks: an incoming SMS, or the status of one of ours."""

import re
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from regulars.adapters.payload import Payload, storable
from regulars.adapters.senders.error_codes import TWILIO, explained
from regulars.adapters.webhooks.signatures import SignedRequest, verify_twilio
from regulars.domain.errors import BadSignature
from regulars.domain.events import Attachment, Event
from regulars.settings import Settings

_MOST_FIELDS = 500
_MOST_MEDIA = 10
_E164 = re.compile(r"\+[0-9]{6,15}")
_OPTED_OUT = "21610"
_CONSENTS = {"STOP": "stop", "START": "start"}
_MEDIA: dict[str, Any] = {"image": "image", "video": "video", "audio": "audio"}
# Any of the first four proves that Twilio took the message, which settles a send whose answer was lost.
_STATUSES = {
    **dict.fromkeys(("accepted", "queued", "sending", "sent"), "sent"),
    **dict.fromkeys(("undelivered", "failed", "canceled"), "failed"),
    "delivered": "delivered",
    "read": "read",
}


def read(request: SignedRequest, settings: Settings) -> Event:
    try:
        fields = parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True, max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise BadSignature("The form has more fields than Twilio sends.") from None
    verify_twilio(request, fields, settings.twilio_auth_token)
    form = Payload(dict(fields))
    state = form["MessageStatus"].text
    is_incoming = state in ("", "received", "receiving")
    number = form["From" if is_incoming else "To"].text
    event = Event(kind="dropped", channel="sms", id=form["MessageSid"].text, raw=form.raw)
    # A short code or a sender's name cannot be answered, and anyone can send under a name.
    if not _E164.fullmatch(number):
        return event.replace(reason="not a phone number")
    event = event.replace(address=number, phone=number)
    if is_incoming:
        consent = _CONSENTS.get(form["OptOutType"].text.upper(), "")
        return event.replace(kind="message", text=form["Body"].text, attachments=_attachments(form), consent=consent)
    if state not in _STATUSES:
        return event.replace(reason="receipt")
    code = form["ErrorCode"].code
    return event.replace(
        kind="status",
        status=_STATUSES[state],
        marker=storable(dict(parse_qsl(urlsplit(request.url).query)).get("marker", "")),
        reason=explained(code, TWILIO) if _STATUSES[state] == "failed" else "",
        consent="stop" if code == _OPTED_OUT else "",
    )


def _attachments(form: Payload) -> tuple[Attachment, ...]:
    return tuple(
        Attachment(kind=_MEDIA.get(form[f"MediaContentType{place}"].text.partition("/")[0], "file"), url=url)
        for place in range(_MOST_MEDIA)
        if (url := form[f"MediaUrl{place}"].text)
    )
