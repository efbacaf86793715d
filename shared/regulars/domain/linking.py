"""What differs between two records of one person, and what the joined record keeps."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from regulars.domain.conversation import BEGINNING
from regulars.domain.customers import CONSENT_OF, Customer
from regulars.domain.errors import BadInput
from regulars.domain.facts import ONE_AT_A_TIME, Fact, active
from regulars.domain.phones import dialled

OWNER = "owner"
Picks = Mapping[str, str]
"""By field, the value that the owner chose."""
_NOT_IN_NAMES = re.compile(r"[\d_@#~*!|\u2190-\u2bff\U0001f000-\U0001faff]")


@dataclass(frozen=True)
class Side:
    """One of the two records."""

    name: str = ""
    profile: Customer | None = None
    facts: Sequence[Fact] = ()


@dataclass(frozen=True)
class Difference:
    field: str
    """A profile's field, or `fact_` and a kind of fact."""
    values: tuple[str, ...]
    """The first is the default."""


def has_owners_name(facts: Iterable[Fact]) -> bool:
    return any(fact.source == OWNER and not fact.subject for fact in active(facts, "name"))


def written(profile: Customer, field: str) -> str:
    """A name, address or birthday, spelled so that equal values compare equal."""
    if field == "birthday":
        day = profile.birthday
        return f"{day.year or '-'}-{day.month:02}-{day.day:02}" if day else ""
    return dialled(profile.phone) if field == "phone" else str(getattr(profile, field))


def names(sides: Sequence[Side]) -> tuple[str, ...]:
    """Best first: the owner's word, a real name before a handle, one from a file, then the fuller one."""

    def rank(name: str, *, by_owner: bool = False, on_file: bool = False) -> tuple[tuple[bool, ...], str]:
        is_real = any(map(str.isalpha, name)) and not _NOT_IN_NAMES.search(name)
        return (by_owner, is_real, on_file, len(name.split()) > 1), name[:100]

    found = [rank(side.name, by_owner=has_owners_name(side.facts)) for side in sides]
    found += [rank(profile.name, on_file=True) for profile in _profiles(sides)]
    return _distinct(name for _, name in sorted(found, key=lambda each: each[0], reverse=True))


def differences(sides: Sequence[Side]) -> list[Difference]:
    profiles, facts = _profiles(sides), [fact for side in sides for fact in side.facts]
    found = {"name": names(sides)} | {field: _values(profiles, field) for field in (*CONSENT_OF, "birthday")}
    for field, consent in CONSENT_OF.items():
        if len(found[field]) <= 1:  # Between two addresses, the consent comes with the one that is picked.
            found[consent] = _consents(profiles, field, next(iter(found[field]), ""))
    for kind in ONE_AT_A_TIME:
        found[f"fact_{kind}"] = _distinct(f.value for f in _best_first(facts) if f.kind == kind and not f.subject)
    return [Difference(field, values) for field, values in found.items() if len(values) > 1]


def checked(sides: Sequence[Side], given: Picks) -> dict[str, str]:
    """A pick for each difference: the given one, else the default."""
    picks = {}
    for difference in differences(sides):
        values = {value.strip(): value for value in difference.values}  # A form's fields come back trimmed.
        picked = given.get(difference.field) or difference.values[0].strip()
        if picked not in values:
            raise BadInput("One of the records has changed, so nothing was linked. Go back and choose again.")
        picks[difference.field] = values[picked]
    return picks


def joined_profile(sides: Sequence[Side], picks: Picks) -> Customer | None:
    """Every allergy, note and preference of both stays, and consent stays with its address."""
    if not (profiles := _profiles(sides)):
        return None
    joined = (
        profiles[-1]
        .updated_with(profiles[0])
        .replace(
            name=picks.get("name") or next(iter(names([Side(profile=profile) for profile in profiles])), ""),
            preferences=_distinct(liking for profile in profiles for liking in profile.preferences),
        )
    )
    for field in (*CONSENT_OF, "birthday"):
        value = picks.get(field) or next(iter(_values(profiles, field)), "")
        holders = [profile for profile in profiles if written(profile, field) == value]
        joined = joined.replace(**{field: getattr(holders[0], field)})
        if consent := CONSENT_OF.get(field):
            answer = picks.get(consent) or next(iter(_consents(profiles, field, value)), "")
            joined = joined.replace(**{consent: answer == "yes" if answer else None})
        if field == "email":
            joined = joined.replace(unsubscribed=any(profile.unsubscribed for profile in holders))
    return joined


def outdated_facts(facts: Iterable[Fact], picks: Picks) -> list[Fact]:
    """A person has one name, one home and one job. These are the others."""
    ranked = sorted(_best_first(facts), key=lambda fact: fact.value != picks.get(f"fact_{fact.kind}"))
    kept = {(fact.kind, fact.subject): fact.id for fact in reversed(ranked)}
    return [fact for fact in ranked if fact.id != kept[fact.kind, fact.subject]]


def _profiles(sides: Sequence[Side]) -> list[Customer]:
    return [side.profile for side in sides if side.profile]


def _values(profiles: Sequence[Customer], field: str) -> tuple[str, ...]:
    """An address that has consent comes first, and so does a birthday that has a year."""

    def is_better(profile: Customer) -> bool:
        if field == "birthday":
            return bool(profile.birthday and profile.birthday.year)
        return bool(getattr(profile, CONSENT_OF[field]))

    return _distinct(written(profile, field) for profile in sorted(profiles, key=is_better, reverse=True))


def _consents(profiles: Sequence[Customer], field: str, address: str) -> tuple[str, ...]:
    """A no only says that none was given, so a yes comes first. Nothing outweighs an unsubscribe."""
    holders = [profile for profile in profiles if written(profile, field) == address]
    if field == "email" and any(profile.unsubscribed for profile in holders):
        return ("no",)
    given = {getattr(profile, CONSENT_OF[field]) for profile in holders}
    return tuple(word for word, value in (("yes", True), ("no", False)) if value in given)


def _best_first(facts: Iterable[Fact]) -> list[Fact]:
    single = [fact for fact in active(facts) if fact.kind in ONE_AT_A_TIME]
    return sorted(single, key=lambda fact: (fact.source == OWNER, fact.created_at or BEGINNING), reverse=True)


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))
