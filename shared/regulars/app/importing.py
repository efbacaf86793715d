"""Brings what the importers have read into the store."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from regulars.adapters.importers import Options
from regulars.adapters.store import layout
from regulars.adapters.store.conversations import Change, Stored
from regulars.app.app import App
from regulars.app.history import FROM_FILE, keep_history
from regulars.app.identity import add_aliases
from regulars.app.waking import wake
from regulars.domain.business import Business
from regulars.domain.consent import contact
from regulars.domain.customers import Customer, PastMessage
from regulars.domain.products import Product
from regulars.domain.usage import Meter
from regulars.domain.words import words


@dataclass
class Report:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)

    def count(self, before: object, after: object) -> None:
        if before is None:
            self.added += 1
        elif before == after:
            self.unchanged += 1
        else:
            self.changed += 1


def options_for(app: App, business: Business, **given: Any) -> Options:
    zone = app.settings.timezone.key
    return Options(region=business.country, timezone=zone, product_url=business.product_url, now=app.now(), **given)


def import_catalog(app: App, products: Sequence[Product], *, dry_run: bool = False) -> Report:
    old, report = app.store.shop.catalog(), Report()
    for product in products:
        report.count(old.get(product.id), product)
    report.removed = len(old) - report.changed - report.unchanged
    if not dry_run:
        app.store.shop.replace_catalog(products, "import")
    return report


def import_customers(
    app: App, customers: Sequence[Customer], *, dry_run: bool = False, progress: Callable[[], None] = lambda: None
) -> Report:
    """Each person is one write, so an import that stops halfway is finished by running it again."""
    report = Report()
    for customer in customers:
        stored, before = _same_person(app, customer)
        after = before.updated_with(customer).but(id=before.id) if before else customer.but(id=stored.conversation.id)
        report.count(before, after)
        if customer.id not in stored.conversation.ids and customer.id not in (customer.email, customer.phone):
            report.notes.append(f"{customer.id} has the name and address of {after.id}, and is merged into them.")
        if not dry_run:
            _save(app, stored, before, after, customer.id, report)
        progress()
    return report


def import_history(
    app: App, past: Sequence[PastMessage], *, dry_run: bool = False, progress: Callable[[int], None] = lambda _: None
) -> Report:
    by_customer: dict[str, list[PastMessage]] = defaultdict(list)
    for message in past:
        by_customer[message.user_id].append(message)
    report, conversations = Report(), app.store.conversations
    for user_id, messages in by_customer.items():
        stored = conversations.find_or_start(user_id)
        if not dry_run:
            stored, _ = conversations.change(stored, lambda change: change.conversation.open_index())
        added = keep_history(app, stored.key, messages, channel=FROM_FILE, meter=Meter(), dry_run=dry_run)
        report.added += added
        report.unchanged += len(messages) - added
        progress(len(messages))
    return report


def _addresses(customer: Customer) -> list[str]:
    email, phone = customer.email, customer.phone
    return [*([contact("email", email)] if email else []), *([contact("sms", phone)] if phone else [])]


def _imported(app: App, stored: Stored) -> Customer | None:
    return app.store.table.read(app.store.conversations.rows(stored.key).key(layout.IMPORTED), Customer)


def _is_someone_else(one: Customer | None, other: Customer) -> bool:
    """Families share an address, so it is the same person only where the names and birthdays agree."""
    if one is None:
        return False
    if one.birthday and other.birthday and one.birthday.but(year=None) != other.birthday.but(year=None):
        return True
    if not (one.name and other.name):  # Then only a row with no id of its own can be someone whom we know.
        return all(each.id not in (each.email, each.phone) for each in (one, other))
    shorter, longer = sorted((words(one.name), words(other.name)), key=len)
    return shorter[:1] != longer[:1] or not set(shorter) <= set(longer)


def _same_person(app: App, customer: Customer) -> tuple[Stored, Customer | None]:
    conversations = app.store.conversations
    own = conversations.find_or_start(customer.id)
    if own.rev and (before := _imported(app, own)):
        return own, before
    for address in _addresses(customer):
        found = conversations.find(address)
        if found and (before := _imported(app, found)) and not _is_someone_else(before, customer):
            return found, before
    return own, None


def _save(app: App, stored: Stored, before: Customer | None, after: Customer, given_id: str, report: Report) -> None:
    store, now = app.store, app.now()
    # Withdrawn consent is kept apart from the profile, where no later file can undo it.
    if after.email and (after.unsubscribed or (before and before.email_consent and after.email_consent is False)):
        store.consents.record([contact("email", after.email)], "no_marketing", now)
    if after.phone and before and before.phone_consent and after.phone_consent is False:
        store.consents.record([contact("sms", after.phone)], "no_marketing", now)
    aliases = [given_id]
    for address in _addresses(after):
        other = None if address in stored.conversation.ids else store.conversations.find(address)
        if other and _is_someone_else(_imported(app, other), after):
            kind = "email address" if address.startswith("email") else "number"
            report.notes.append(f"{given_id} shares their {kind} with {other.conversation.id}, who keeps it.")
        else:
            aliases.append(address)
    given_up = set(_addresses(before)) - set(_addresses(after)) if before else set()

    def save(change: Change) -> None:
        conversation = change.conversation
        if after != before:
            change.put(change.rows.imported(after))
        conversation.name = after.name[:100] or conversation.name
        add_aliases(app, change, aliases)
        for alias in given_up & set(conversation.aliases):  # The number may be a stranger's by now.
            if layout.key_of(alias) not in {pointer.split(":")[0] for pointer in conversation.checkpoints.values()}:
                conversation.aliases.remove(alias)
                change.deletes.append(store.conversations.rows(layout.key_of(alias)).key(layout.HEAD))

    saved, _ = store.conversations.change(stored, save)
    if saved.conversation.absorbing:
        wake(app, saved)
