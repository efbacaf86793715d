"""Whether a message may leave, decided as it leaves."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from regulars.domain.business import Business
from regulars.domain.business_state import BusinessState
from regulars.domain.consent import WINDOW, WINDOWED, Consent, quiet_until
from regulars.domain.conversation import Conversation
from regulars.domain.messages import Message

WINDOW_CLOSED = "the platform's 24-hour window has closed"
PAUSED = "the owner has this conversation"
ALL_PAUSED = "everything is paused"
_RINGS = ("sms", "whatsapp")
_STILL_AWAKE = timedelta(hours=1)


@dataclass(frozen=True)
class Wait:
    until: datetime


@dataclass(frozen=True)
class Cancel:
    """It should no longer be sent."""

    reason: str


@dataclass(frozen=True)
class Fail:
    """It should be sent and cannot be, so the owner must hear of it."""

    reason: str


def block_reason(
    message: Message,
    conversation: Conversation,
    shop: BusinessState,
    business: Business,
    consent: Consent,
    now: datetime,
) -> Wait | Cancel | Fail | None:
    if message.not_after and now >= message.not_after:
        return Cancel("its day has passed")
    if message.trigger != "consent" and (refusal := consent.refusal(marketing=message.trigger == "birthday")):
        return Cancel(refusal)
    if paused := _pause(message, conversation, shop, now):
        return paused
    heard = conversation.heard.get(message.channel)
    if message.channel in WINDOWED and not message.template and not (heard and now < heard + WINDOW):
        return Fail(WINDOW_CLOSED)
    # A reply to someone who has just written wakes nobody, and a reminder comes when it was asked for.
    is_unprompted = message.trigger == "birthday" or (heard is not None and now > heard + _STILL_AWAKE)
    if message.channel in _RINGS and message.trigger in ("birthday", "message") and is_unprompted:
        morning = quiet_until(now, ZoneInfo(message.timezone or "UTC"), business.quiet_hours)
        # A reply must not wait until its window has closed.
        closes = heard + WINDOW if heard and message.channel in WINDOWED and not message.template else None
        return Wait(morning) if morning and not (closes and morning >= closes) else None
    return None


def _pause(message: Message, conversation: Conversation, shop: BusinessState, now: datetime) -> Wait | Cancel | None:
    if message.trigger == "owner" or message.approved:
        return None
    if shop.paused:
        is_outreach = message.trigger in ("birthday", "reminder")
        return Wait(now + timedelta(minutes=5)) if is_outreach else Cancel(ALL_PAUSED)
    pause = conversation.pause
    passes = message.trigger in ("reminder", "consent") or (pause and pause.announced_by == message.id)
    if pause and conversation.is_paused(now) and not passes:
        return Cancel("the owner has taken over")
    return None
