"""A service with a lasting fault is rested, not hammered, and the owner is told once."""

from datetime import timedelta

from regulars.app.app import App
from regulars.app.delivery.outbox import notify_once
from regulars.domain.business_state import BusinessState, Outage
from regulars.domain.errors import ServiceError, Unavailable

REST = timedelta(minutes=5)
_BREATHER = timedelta(seconds=15)  # For an outage, which may end at any moment.


def report(app: App, service: str, error: ServiceError, *, effect: str) -> None:
    now = app.now()
    rest_until = now + (_BREATHER if isinstance(error, Unavailable) else REST)

    def troubled(shop: BusinessState) -> BusinessState:
        since = shop.troubles[service].since if service in shop.troubles else now
        return shop.replace(
            troubles=shop.troubles | {service: Outage(reason=error.reason, since=since, rest_until=rest_until)}
        )

    since = app.store.shop.change(troubled).troubles[service].since
    notify_once(app, f"{service} {since}", f"Regulars: {service} is failing", f"{error.reason}. {effect}")


def clear(app: App, shop: BusinessState, service: str) -> None:
    if service in shop.troubles:
        app.store.shop.change(lambda now: now.replace(troubles={s: t for s, t in now.troubles.items() if s != service}))
