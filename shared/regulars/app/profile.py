"""What is kept about one person, for them or the owner to see and the owner to correct."""

import secrets

from regulars.adapters.store.conversations import Change, Stored
from regulars.app.app import App
from regulars.domain.allergens import bans_for
from regulars.domain.errors import BadInput, NotFound
from regulars.domain.facts import ONE_AT_A_TIME, Fact, Kind, active, with_facts
from regulars.domain.learning import MAX_VALUE, with_profile
from regulars.domain.messages import Receipt, Turn, turn_parts

OWNER = "owner"


def all_facts(app: App, customer: str) -> list[Fact]:
    """Retired ones too."""
    known = app.store.people.known(customer)
    return [*with_profile(known.facts, known.profiles), *app.store.people.retired_facts(customer)]


def receipt_of(app: App, turn: Turn) -> Receipt:
    stored = app.store.conversations.at(turn_parts(turn.id)[0])
    return with_facts([turn], all_facts(app, stored.key) if stored else ())[0].receipt


def refresh_profile(app: App, stored: Stored) -> None:
    """Ask the user API, as a turn would. Raises ServiceError."""
    known = app.store.people.known(stored.key).fetched
    fetched = app.user_api and app.user_api.find(known.id if known else stored.conversation.id)
    if fetched and fetched.but(orders=()) != known:
        app.store.conversations.change(stored, lambda change: change.put(change.rows.fetched(fetched)))


def find_customer(app: App, customer_id: str) -> Stored:
    """Someone who is only in the user API is a customer too."""
    conversations = app.store.conversations
    if app.settings.user_api_base:
        refresh_profile(app, conversations.find_or_start(customer_id))
    return conversations.get(customer_id)


def retire_fact(app: App, stored: Stored, fact_id: str) -> None:
    def retire(change: Change) -> None:
        if (fact := _fact(app, change, fact_id)).active:
            change.put_fact(fact.retired(OWNER, change.now))

    app.store.conversations.change(stored, retire)


def restore_fact(app: App, stored: Stored, fact_id: str) -> None:
    def restore(change: Change) -> None:
        _make_active(app, change, _fact(app, change, fact_id).but(retired_at=None, retired_by=""))

    app.store.conversations.change(stored, restore)


def state_fact(app: App, stored: Stored, kind: Kind, value: str, *, subject: str = "", replaces: str = "") -> None:
    """The owner's word: a new fact, or a correction, which retires the one that it replaces."""
    value = " ".join(value.split())
    values = bans_for(value) if kind == "allergy" else (value,)
    if not (value and values) or len(value) > MAX_VALUE:
        raise BadInput(f"value: write between 1 and {MAX_VALUE} characters.")

    def state(change: Change) -> None:
        if replaces and (old := _fact(app, change, replaces)).active:
            change.put_fact(old.retired(OWNER, change.now))
        known = {(f.value, f.subject) for f in active(all_facts(app, change.rows.customer), kind) if f.id != replaces}
        for each in values:
            if (each, subject) not in known:
                fact = Fact.new(kind, each, subject=subject, quote="", source=OWNER, at=change.now)
                _make_active(app, change, fact.but(id=secrets.token_hex(12)))

    app.store.conversations.change(stored, state)


def _fact(app: App, change: Change, fact_id: str) -> Fact:
    for fact in all_facts(app, change.rows.customer):
        if fact.id == fact_id:
            return fact
    raise NotFound("There is no fact with that id.")


def _make_active(app: App, change: Change, fact: Fact) -> None:
    if fact.kind in ONE_AT_A_TIME:
        for other in active(all_facts(app, change.rows.customer), fact.kind):
            if (
                other.subject == fact.subject
                and other.id != fact.id
                and change.rows.fact(other)[0].key not in change.deletes
            ):
                change.put_fact(other.retired(OWNER, change.now))
    if fact.kind == "name" and not fact.subject:
        change.conversation.name = fact.value[:100]
    change.put_fact(fact)
