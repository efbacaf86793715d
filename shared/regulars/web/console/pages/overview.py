"""How the assistant has been doing, whose birthday is near, and the switch that pauses everything."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice
from typing import get_args

from regulars.adapters.store import layout
from regulars.adapters.store.lists import Lists
from regulars.adapters.store.stats import Counter
from regulars.adapters.store.table import Key
from regulars.app.owner.owner_actions import pause_everything
from regulars.domain.birthdays import Greeting, days_between, falls_on
from regulars.domain.customers import Customer
from regulars.web.console.request import ConsoleRequest, redirect, route, url
from regulars.web.http import Response

_DAYS = 14
_DAYS_PAST = 2  # So that a greeting that was skipped can still be seen, and made up for.
_BIRTHDAYS_A_DAY = 10


@dataclass(frozen=True)
class Coming:
    day: date
    customer: Customer
    key: str
    greeting: Greeting | None


@route("GET", "/overview")
def overview(request: ConsoleRequest) -> Response:
    app = request.app
    today = app.now().astimezone(app.settings.timezone).date()
    days = [today - timedelta(days=back) for back in reversed(range(request.number("days", _DAYS, 60)))]
    counts = app.store.stats.of(days)
    return request.page(
        "overview",
        days=days,
        counts={name: [counts[day][name] for day in days] for name in get_args(Counter)},
        cap=app.settings.daily_spend_cap,
        birthdays=_birthdays(request, today),
        most_a_day=_BIRTHDAYS_A_DAY,
        has_user_api=bool(app.settings.user_api_base),
    )


@route("POST", "/pause")
def pause(request: ConsoleRequest) -> Response:
    pause_everything(request.app, paused=request.choice("switch", ("on", "off")) == "off")
    return redirect(url("/overview"))


def _birthdays(request: ConsoleRequest, today: date) -> list[Coming]:
    """The user API is asked only on request, so that its outage cannot keep the owner from the switch."""
    app, first = request.app, today - timedelta(days=_DAYS_PAST)
    days = days_between(first, today + timedelta(days=_DAYS))
    people = Lists(app.store.table).born_on(days, _BIRTHDAYS_A_DAY)
    if request.query.get("user_api") and app.user_api:
        people += [each for day in days for each in islice(app.user_api.born_on([day]), _BIRTHDAYS_A_DAY)]
    dated = {}
    for customer in people:
        if customer.birthday:
            day = next(d for year in (first.year, first.year + 1) if (d := falls_on(customer.birthday, year)) >= first)
            dated[Key(layout.key_of(customer.id), f"{layout.GREETINGS}{day.year}")] = day, customer
    greetings = {key: item.read(Greeting) for key, item in app.store.table.get_many(dated).items()}
    coming = [Coming(day, customer, key.pk, greetings.get(key)) for key, (day, customer) in dated.items()]
    return sorted(coming, key=lambda each: (each.day, each.customer.name))
