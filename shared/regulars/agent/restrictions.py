"""The allergies and diets that bind this turn."""

from collections.abc import Sequence
from dataclasses import replace

from regulars.agent.context import Context
from regulars.agent.state import State
from regulars.domain.allergens import read_statements
from regulars.domain.candidates import Safety
from regulars.domain.diets import DIETS
from regulars.domain.facts import Fact


def known_facts(state: State) -> list[Fact]:
    return state["learning"].facts if "learning" in state else state["person"].facts


def is_for_self(state: State) -> bool:
    return "reading" in state and state["reading"].for_self


def safety_of(state: State, context: Context, wishes: Sequence[str] = (), *, own_only: bool | None = None) -> Safety:
    """`wishes` are bans and diets for this request. Someone else's bind too, unless it is for the customer alone."""
    own_only = is_for_self(state) if own_only is None else own_only
    facts = [fact for fact in known_facts(state) if not (own_only and fact.subject)]
    waiting = [read_statements(message.text) for message in context.waiting]
    also = [*state["person"].housemates_bans, *(stated.ban for each in waiting for stated in each.allergies)]
    standing = Safety.of(facts, context.business.allergens.no_concern, also=also)
    diets = {*standing.diets, *wishes, *(stated.ban for each in waiting for stated in each.diets)}
    return replace(
        standing,
        avoid=tuple(wish for wish in wishes if wish not in DIETS),
        diets=tuple(diet for diet in DIETS if diet in diets),
    )


def has_restrictions(state: State, context: Context) -> bool:
    everyone = safety_of(state, context, own_only=False)
    return bool(everyone.bans or everyone.diets)
