"""One person, many addresses: each address is an alias of the customer who owns the memory."""

from collections.abc import Iterable

from regulars.adapters.store import layout
from regulars.adapters.store.conversations import Change, Stored
from regulars.adapters.store.table import Key
from regulars.app.app import App
from regulars.app.waking import wake
from regulars.domain.birthdays import Greeting
from regulars.domain.conversation import Conversation
from regulars.domain.customers import Customer
from regulars.domain.events import Event


def sender_of(app: App, event: Event) -> Stored:
    """A number that the platform vouches for links its sender to whoever has that number. A claim links nothing."""
    conversations, own = app.store.conversations, f"{event.channel}:{event.address}"
    stored = conversations.find_or_start(own)
    if event.channel != "whatsapp" or not event.phone:
        return stored
    names = [own, f"sms:{event.phone}", f"whatsapp:{event.phone.lstrip('+')}"]
    if set(names) <= set(stored.conversation.ids):
        return stored
    by_number = conversations.find(names[1])
    return link(app, by_number if by_number and not stored.rev else stored, *names)


def link(app: App, stored: Stored, *other_ids: str) -> Stored:
    linked, _ = app.store.conversations.change(stored, lambda change: add_aliases(app, change, other_ids))
    if linked.conversation.absorbing:
        wake(app, linked)
    return linked


def add_aliases(app: App, change: Change, other_ids: Iterable[str]) -> None:
    """If an id has a record of its own, its work moves here at once, and the runner moves its rows."""
    ours = change.conversation
    for other in app.store.conversations.find_each([name for name in other_ids if name not in ours.ids]):
        theirs = other.conversation
        if theirs.erasing or theirs.id in ours.ids:
            continue
        change.put(layout.head_row(Conversation(id=theirs.id, same_as=change.rows.customer), other.rev))
        ours.aliases += theirs.ids
        if other.rev:
            ours.absorb(theirs, other.key)


def move_rows(app: App, source: str, target: str) -> None:
    """Copy, then delete: repeating it after a crash loses and doubles nothing."""
    table, rows = app.store.table, app.store.conversations.rows(target)
    items = [item for item in table.query(source) if item.key.sk != layout.HEAD]
    present = table.get_many(Key(target, item.key.sk) for item in items)
    copies = []
    for item in items:
        here = present.get(Key(target, item.key.sk))
        if here and item.key.sk == layout.IMPORTED:
            copies.append(rows.imported(item.read(Customer).updated_with(here.read(Customer))).typed())
        elif not here or (item.key.sk.startswith(layout.GREETINGS) and item.read(Greeting).status == "written"):
            copies.append({**item.raw, "pk": {"S": target}})
    table.put_many(copies)
    table.delete_many(item.key for item in items)
