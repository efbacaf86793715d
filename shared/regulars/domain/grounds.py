"""Digests of the business's own words that a reply rests on, by which a waiting reply is seen to be out of date."""

import json
from collections.abc import Iterable
from hashlib import sha256

from regulars.domain.business import Business, Detail


def grounds_of(business: Business, reply: str, details: Iterable[str], *, is_model_written: bool) -> tuple[str, ...]:
    used = [_whole(business.details[code]) for code in details if code in business.details]
    used += [line for line in _printed_lines(business) if business.translated(line) in reply]
    if is_model_written:
        used.append(_about(business))
    if is_model_written and (business.services or business.hours.is_ever_open):
        used.append(_diary(business))
    return tuple(map(_digest, used))


def diary_ground(business: Business) -> str:
    """For a reply that names hours, services, staff or times."""
    return _digest(_diary(business))


def still_stand(grounds: Iterable[str], business: Business) -> bool:
    words = [*map(_whole, business.details.values()), *_printed_lines(business), _about(business), _diary(business)]
    return set(grounds) <= set(map(_digest, words))


def _whole(detail: Detail) -> str:
    return "\n".join((detail.title, detail.text, detail.note))


def _about(business: Business) -> str:
    return "\n".join((business.name, business.about, business.owner, business.reply_to, business.postal_address))


def _diary(business: Business) -> str:
    keys = business.model_dump(mode="json", include={"hours", "services", "staff", "diary"}, exclude_defaults=True)
    return json.dumps(keys, sort_keys=True)


def _printed_lines(business: Business) -> list[str]:
    notes = (route.note for route in business.routes.values())
    lines = (business.booking.link, business.birthday.offer, business.allergens.cross_contact_note, *notes)
    return [line for line in lines if line]


def _digest(words: str) -> str:
    """Short, since every reply stores some."""
    return sha256(words.encode()).hexdigest()[:6]
