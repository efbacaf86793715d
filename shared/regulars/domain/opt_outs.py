"""Reads a request to stop writing, or to start again."""

from regulars.domain.consent import Change
from regulars.domain.words import words

_STOP = {
    *("stop", "stopall", "stop all", "unsubscribe", "unsubscribe me", "optout", "opt out", "opt me out", "stop it"),
    *("stop messaging me", "stop texting me", "stop writing to me", "stop contacting me", "stop emailing me"),
    *("stop sending me messages", "do not contact me", "don t contact me", "do not message me", "don t message me"),
    *("do not text me", "don t text me", "no more messages", "remove me", "remove me from your list"),
    *("i want to unsubscribe", "arret", "desabonner", "baja", "stopp", "abmelden", "退 订"),
}
_NO_MARKETING = {"stop offers", "stop promotions", "stop marketing", "no more offers", "stop sending me offers"}
_STOP_BY_SMS = {"cancel", "end", "quit", "revoke"}  # Carriers and Twilio treat these as STOP, whatever we do.
_POLITE = {"please", "pls", "thanks", "now", "again", "anymore"}


def read_change(text: str, channel: str) -> Change | None:
    """A whole message that opts out or back in. "Can I stop by?" is neither."""
    if len(text) > 100:
        return None
    said = " ".join(word for word in words(text) if word not in _POLITE)
    if said in _STOP or (channel == "sms" and said in _STOP_BY_SMS):
        return "stop"
    if said in _NO_MARKETING:
        return "no_marketing"
    return "start" if said in ("start", "unstop") else None
