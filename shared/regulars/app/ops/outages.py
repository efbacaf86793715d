"""A service with a lasting fault is rested, not hammered, and the owner is told once."""

from datetime import timedelta

from regulars.app.app import App
from regulars.app.delivery.outbox import notify_once
from regulars.domain.errors import ServiceError, Unavailable
from regulars.domain.shop import Shop, Trouble

REST = timedelta(minutes=5)
_BREATHER = timedelta(seconds=15)  # For an outage, which may end at any moment.


def report(app: App, service: str, error: ServiceError, *, effect: str) -> None:
    now = app.now()
    rest_until = now + (_BREATHER if isinstance(error, Unavailable) else REST)

    def troubled(shop: Shop) -> Shop:
        since = shop.troubles[service].since if service in shop.troubles else now
        return shop.but(
            troubles=shop.troubles | {service: Trouble(reason=error.reason, since=since, rest_until=rest_until)}
        )

    since = app.store.shop.change(troubled).troubles[service].since
    notify_once(app, f"{service} {since}", f"Regulars: {service} is failing", f"{error.reason}. {effect}")


def clear(app: App, shop: Shop, service: str) -> None:
    if service in shop.troubles:
        app.store.shop.change(lambda now: now.but(troubles={s: t for s, t in now.troubles.items() if s != service}))
