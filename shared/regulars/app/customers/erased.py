"""Whether a customer file or the user API describes someone who was erased."""

from regulars.adapters.store.erasures import Erasures
from regulars.adapters.store.layout import key_of
from regulars.app.app import App
from regulars.domain.customers import Customer
from regulars.domain.phones import id_spellings


def was_erased(app: App, customer: Customer, *, is_known: bool = False) -> bool:
    """By id; or by address, unless the name or birthday is a housemate's.

    `is_known` says that the row describes a customer who is here. A row with an id that was never erased is also let
    in once they have written again.
    """
    ids = [key_of(name) for name in id_spellings(customer.id)]
    addresses = {key_of(name): name for name in customer.addresses}
    marks = Erasures(app.store.table).of([*ids, *addresses])
    if customer.has_own_id and any(key in marks for key in ids):
        return True
    theirs = [key for key, mark in marks.items() if mark.may_be_of(customer, key)]
    if is_known or not theirs:
        return False
    return not (customer.has_own_id and any(_has_returned(app, addresses[key]) for key in theirs))


def _has_returned(app: App, address: str) -> bool:
    stored = app.store.conversations.find(address)
    return bool(stored and stored.conversation.heard and not app.store.people.known(stored.key).imported)
