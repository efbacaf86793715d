"""Where rows about one person may lie, so that an export and an erasure reach the same ones."""

from collections.abc import Sequence

from regulars.adapters.store.conversations import Stored
from regulars.adapters.store.layout import key_of
from regulars.app.app import App
from regulars.domain.conversation import Conversation
from regulars.domain.customers import Customer
from regulars.domain.errors import NotFound
from regulars.domain.phones import id_spellings


def find_person(app: App, customer_id: str) -> Stored:
    """A customer, or someone who has rows but no conversation, such as a platform's raw events."""
    if stored := app.store.conversations.find(customer_id):
        return stored
    for name in id_spellings(customer_id):
        if next(app.store.table.query(key_of(name), page=1, expired_too=True), None):
            return Stored(Conversation(id=name))
    raise NotFound("There is no customer with that id.")


def names_of(conversation: Conversation, profiles: Sequence[Customer]) -> list[str]:
    """Each id that they have, or that an event from one of their addresses would have."""
    names = [*conversation.ids, *(name for profile in profiles for name in (profile.id, *profile.addresses))]
    names += [f"whatsapp:{name.removeprefix('sms:')}" for name in names if name.startswith("sms:")]
    return list(dict.fromkeys(spelling for name in names for spelling in id_spellings(name)))


def keys_of(app: App, conversation: Conversation, profiles: Sequence[Customer]) -> list[str]:
    """Their own partitions, and those of their addresses that are no other customer's."""
    more = [name for name in names_of(conversation, profiles) if name not in conversation.ids]
    unclaimed = [each.key for each in app.store.conversations.find_each(more) if not each.rev]
    return [*map(key_of, conversation.ids), *unclaimed]
