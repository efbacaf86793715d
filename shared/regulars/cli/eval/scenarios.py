"""The scenario files that an owner writes."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NaiveDatetime, StringConstraints, ValidationError, model_validator

from regulars.adapters.channels.table import CHATS
from regulars.adapters.toml_files import explain, files_in, read_toml, suggest
from regulars.agent.actions import open_routes
from regulars.agent.context import Setup
from regulars.cli.eval.diary import Existing, Expected, listed, stray_names
from regulars.domain.business import Business
from regulars.domain.conversation import MAX_BURST
from regulars.domain.errors import BadInput
from regulars.domain.messages import API, MAX_TEXT
from regulars.domain.products import Product
from regulars.domain.sections import Section
from regulars.domain.words import fold

# Code gives these to turns that no route of the business took.
CODE_ROUTES = ("allergens", "ask_owner", "birthday", "consent", "privacy")


def _moment(value: Any) -> Any:
    return datetime.combine(value, time(10)) if type(value) is date else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(listed)]


class PastOrder(Section):
    id: Text
    status: str = ""
    placed_on: date | None = None
    total: Decimal | None = None
    tracking_url: str = ""
    items: Texts = ()


class Profile(Section):
    name: str = ""
    allergies: Texts = ()
    preferences: Texts = ()
    orders: tuple[PastOrder, ...] = ()


class Step(Section):
    """One turn: what the customer writes, and what must then be true."""

    customer: Texts = Field((), max_length=MAX_BURST)
    birthday: bool = False
    route: Texts = ()
    says: Texts = ()
    never_says: Texts = ()
    recommends: Texts = ()
    never_recommends: Texts = ()
    max_price: Decimal | None = None
    facts: Texts = ()
    no_facts: Texts = ()
    records: tuple[dict[str, str | int | Decimal | date], ...] | None = None
    booked: tuple[Expected, ...] | None = None
    waiting: bool | None = None
    hand_off: bool | None = None
    tells_owner: bool | None = None
    silent: bool = False

    @model_validator(mode="after")
    def _something_happens(self) -> Self:
        if bool(self.customer) == self.birthday:
            raise ValueError('give either customer = "their message" or birthday = true')
        return self


class Scenario(Section):
    name: Text
    channel: Literal[(*CHATS, API)] = "whatsapp"  # type: ignore[valid-type]
    date: Annotated[NaiveDatetime | None, BeforeValidator(_moment)] = None
    from_owner: bool = False
    profile: Profile = Profile()
    appointments: tuple[Existing, ...] = Field((), max_length=100)
    turn: tuple[Step, ...] = Field(max_length=50)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if not self.turn:
            raise ValueError("add a [[scenario.turn]]")
        if self.channel == API and any(len(step.customer) > 1 for step in self.turn):
            raise ValueError("the api channel has no bursts; choose another channel, or one message a turn")
        expects_a_time = any(each.start for step in self.turn for each in step.booked or ())
        if (self.appointments or expects_a_time) and not self.date:
            raise ValueError("give it a date, such as date = 2027-03-16, so that its appointments hold on any day")
        return self


class _File(Section):
    format: Literal[1] = 1
    scenario: tuple[Scenario, ...] = ()


def read_scenarios(paths: Sequence[Path], business: Business, products: Sequence[Product]) -> list[Scenario]:
    """Every mistake is reported before any model is paid."""
    scenarios: dict[str, Scenario] = {}
    faults = []
    for file in (file for path in paths for file in (files_in(path, ".toml") if path.is_dir() else [path])):
        try:
            found = _File.model_validate(read_toml(file)).scenario
        except ValidationError as error:
            faults += [f"{file}: {explain(fault, _File)}" for fault in error.errors()]
            continue
        for number, scenario in enumerate(found, 1):
            if scenario.name in scenarios:
                faults.append(f"{file}: scenario.{number}.name: another scenario has this name. Change one")
            scenarios[scenario.name] = scenario
            faults += [f"{file}: scenario.{number}.{fault}" for fault in _diary_strays(scenario, business)]
            for place, step in enumerate(scenario.turn, 1):
                faults += [f"{file}: scenario.{number}.turn.{place}.{f}" for f in _strays(step, business, products)]
    if faults:
        raise BadInput("\n".join(faults))
    return list(scenarios.values())


def is_named(name: str, product_id: str, product_name: str) -> bool:
    return name in ("*", product_id) or fold(name) in fold(product_name)


def _diary_strays(scenario: Scenario, business: Business) -> Iterator[str]:
    if not business.has_diary:
        if scenario.appointments or any(step.booked is not None or step.waiting is not None for step in scenario.turn):
            yield "turn: appointments, booked and waiting need a diary. Give the business [hours] and [services]"
        return
    yield from (f"appointments.{fault}" for fault in stray_names(scenario.appointments, business))
    for place, step in enumerate(scenario.turn, 1):
        yield from (f"turn.{place}.booked.{fault}" for fault in stray_names(step.booked or (), business))


def _strays(step: Step, business: Business, products: Sequence[Product]) -> Iterator[str]:
    """A misspelt name would make a check that always fails or, worse, one that always passes."""
    routes = [*open_routes(Setup(business, has_catalog=True, has_records=True)), *CODE_ROUTES]
    yield from (f'route: there is no "{name}". {suggest(name, routes)}' for name in step.route if name not in routes)
    for key in ("recommends", "never_recommends"):
        for name in getattr(step, key):
            if name != "*" and not any(is_named(name, product.id, product.name) for product in products):
                yield f'{key}: no product in the catalog has "{name}" as its id or in its name'
    for record in step.records or ():
        if (kind := business.records.get(str(record.get("kind")))) is None:
            yield f'records: give each one kind = "…", from the business\'s: {", ".join(business.records) or "none"}'
            continue
        for name in sorted(record.keys() - {"kind", *kind.fields}):
            yield f'records: there is no field "{name}". {suggest(name, list(kind.fields))}'
