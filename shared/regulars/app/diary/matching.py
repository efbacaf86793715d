"""Which services and staff an imported appointment names."""

import re
from collections.abc import Mapping

from regulars.adapters.importers.bookings import Booking
from regulars.domain.business import Business
from regulars.domain.diary import BookedItem, item_for, item_with_option_open
from regulars.domain.diary.quotes import MOST_ITEMS
from regulars.domain.words import words

UNKNOWN_MINUTES = 60
_TITLE_PARTS = re.compile(r" [-–—/] |[:|,()]| (?:with|for) ", re.IGNORECASE)
_SEVERAL = (re.compile(r"[+;,]"), re.compile(r"[+;,&/]| and ", re.IGNORECASE))


def _key(name: str) -> str:
    return "".join(words(name.replace("&", " and ")))


def _only(names: Mapping[str, set[str]], wanted: str) -> str | None:
    codes = [code for code, spellings in names.items() if _key(wanted) in spellings]
    return codes[0] if len(codes) == 1 else None


class Names:
    """Only a whole name or code matches, in any case and punctuation. So does a first name that one person has."""

    def __init__(self, business: Business) -> None:
        self._business = business
        self._items: dict[str, BookedItem] = {}
        for spelled_as_code in (True, False):  # Names come last, so that one outweighs another service's code.
            for code, service in business.services.items():
                name = code if spelled_as_code else service.name
                for option_code, option in service.options.items():
                    for spelling in (f"{name} {option.name}", f"{option.name} {name}", f"{name} {option_code}"):
                        self._items[_key(spelling)] = item_for(business, code, option_code)
                self._items[_key(name)] = item_with_option_open(business, code)

    def staff(self, name: str) -> str | None:
        staff = self._business.staff
        whole = {code: {_key(code), _key(person.name)} for code, person in staff.items()}
        first = {code: set(words(person.name)[:1]) for code, person in staff.items()}
        return _only(whole, name) or _only(first, name)

    def items(self, booking: Booking) -> list[BookedItem]:
        """Empty unless every service is known."""
        for parts in ([booking.service], *(pattern.split(booking.service) for pattern in _SEVERAL)):
            found = [self._items.get(_key(f"{part} {booking.option}")) or self._items.get(_key(part)) for part in parts]
            if all(found) and len(found) <= MOST_ITEMS:
                return [item for item in found if item]
        return []

    def with_title_read(self, booking: Booking) -> Booking:
        """As in "Maya Patel - Clipper cut with Ana". A part that is no service and no staff is the customer."""
        if self.items(booking.replace(service=booking.title)):
            return booking.replace(service=booking.service or booking.title)
        parts = [part.strip() for part in _TITLE_PARTS.split(booking.title) if words(part)]
        service = next((part for part in parts if self.items(booking.replace(service=part))), "")
        staff = next((part for part in reversed(parts) if self.staff(part)), "")
        rest = [part for part in parts if part not in (service, staff)]
        option = next((part for part in rest if service and _key(f"{service} {part}") in self._items), "")
        name = next((part for part in rest if part != option and not re.search(r"[\d@]", part)), "")
        return booking.replace(
            service=booking.service or service or booking.title,
            option=booking.option or option,
            staff=booking.staff or staff,
            name=booking.name or (name if service or booking.service else ""),
        )


def as_agreed(items: list[BookedItem], booking: Booking) -> tuple[BookedItem, ...]:
    """The file's length and price outweigh the price list's. With no items, the file's own words are the service."""
    items = items or [BookedItem(service="", name=booking.service or "Appointment", minutes=UNKNOWN_MINUTES)]
    if booking.minutes and booking.minutes != sum(item.minutes for item in items):
        share, spare = divmod(max(booking.minutes, len(items)), len(items))
        items = [item.replace(minutes=share + (number < spare)) for number, item in enumerate(items)]
    if booking.price is not None and booking.price != sum(item.price or 0 for item in items):
        items = [item.replace(price=booking.price if len(items) == 1 else None) for item in items]
    return tuple(items)
