"""What the owner is shown of a shared address, and what an export leaves out because of one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from regulars.adapters.store.conversations import Stored
from regulars.app.app import App
from regulars.app.customers import households
from regulars.app.customers.profile import all_facts
from regulars.domain.allergens import bans_for
from regulars.domain.conversation import Conversation
from regulars.domain.diets import DIETS
from regulars.domain.facts import bans
from regulars.domain.messages import Receipt
from regulars.domain.words import holds_phrase

_UNKNOWN = "unknown"  # In the reason for leaving out a product that could not be cleared.


@dataclass(frozen=True)
class Housemate:
    key: str
    conversation: Conversation
    addresses: tuple[str, ...]
    """Those that the two share."""
    allergies: tuple[str, ...]


def housemates_of(app: App, stored: Stored) -> list[Housemate]:
    if not stored.conversation.shares_address_with:
        return []
    (person,) = households.with_profiles(app, [stored])
    return [
        Housemate(
            key=mate.stored.key,
            conversation=mate.stored.conversation,
            addresses=tuple(sorted(mate.addresses & person.addresses)),
            allergies=bans(all_facts(app, mate.stored.key)),
        )
        for mate in households.people_named(app, stored.conversation.shares_address_with)
    ]


@dataclass(frozen=True)
class BorrowedBans:
    """The bans that bound a customer only because of someone else at their address."""

    bans: frozenset[str]
    has_own: bool

    @classmethod
    def of(cls, app: App, stored: Stored, applied: Iterable[str]) -> "BorrowedBans":
        """`applied` is what their replies kept away from. It covers a housemate who has since left or been erased."""
        own = {fact.value for fact in all_facts(app, stored.key) if fact.kind in ("allergy", "diet")}
        present = (ban for mate in housemates_of(app, stored) for ban in mate.allergies)
        others = {*applied, *present} - own - set(DIETS)
        return cls(_in_every_form(others) - _in_every_form(own), has_own=bool(own))

    def out_of(self, rules: Iterable[str]) -> tuple[str, ...]:
        return tuple(rule for rule in rules if rule not in self.bans)

    def out_of_receipt(self, receipt: Receipt) -> Receipt:
        return receipt.replace(
            avoided=self.out_of(receipt.avoided),
            excluded=tuple(item for item in receipt.excluded if not self._explain(item.why)),
            guardrail=tuple(fault for fault in receipt.guardrail if not self._explain(fault)),
        )

    def out_of_thread(self, state: dict[str, Any]) -> dict[str, Any]:
        """A held draft is in its thread's checkpoint, as plain JSON."""
        if not (self.bans and (draft := state.get("proposal"))):
            return state
        receipt = self.out_of_receipt(Receipt.model_validate(draft.get("receipt", {})))
        cleared = {"avoids": self.out_of(draft.get("avoids", ())), "receipt": receipt}
        return state | {"proposal": draft | cleared}

    def _explain(self, reason: str) -> bool:
        telling = self.bans if self.has_own or not self.bans else {*self.bans, _UNKNOWN}
        return any(holds_phrase(reason, word) for word in telling)


def _in_every_form(allergies: set[str]) -> frozenset[str]:
    return frozenset((*allergies, *(ban for allergy in allergies for ban in bans_for(allergy))))
