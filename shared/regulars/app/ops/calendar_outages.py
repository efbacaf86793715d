"""Tells the owner once of a calendar that cannot be read, and once of one that takes no copies."""

from regulars.app.app import App
from regulars.app.ops import outages
from regulars.domain.business_state import BusinessState
from regulars.domain.calendar_settings import NAME_PREFIX, read_calendars
from regulars.domain.errors import ServiceError

_COPYING = "copying to "


def note_reading(app: App, name: str, fault: ServiceError | None) -> None:
    _note(app, name, fault, "Until it can be read, its times are not offered, and customers' requests come to you.")


def note_copying(app: App, name: str, fault: ServiceError | None) -> None:
    _note(app, _COPYING + name, fault, "The diary is right, but that calendar is behind. Its copies wait for a replay.")


def forget_disconnected(app: App, shop: BusinessState) -> None:
    """No later reading would clear the outage of a calendar that has left the settings."""
    connected = read_calendars(app.settings.calendars)
    for service in shop.troubles:
        name = service.removeprefix(_COPYING)
        if name.startswith(NAME_PREFIX) and name not in connected:
            outages.clear(app, shop, service)


def _note(app: App, service: str, fault: ServiceError | None, effect: str) -> None:
    if fault:
        outages.report(app, service, fault, effect=effect)
    else:
        outages.clear(app, app.store.shop.state(), service)
