"""Which rows of a customer list are one person."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from regulars.adapters.importers.cells import unique
from regulars.adapters.importers.reading import ReadingLog
from regulars.domain.customers import Customer
from regulars.domain.names import name_words

_MOST_COMPARED = 25  # A made-up address can be on thousands of rows.


class Entry(NamedTuple):
    row: int
    person: Customer


def people_in(entries: Iterable[Entry], report: ReadingLog) -> list[Customer]:
    """In the file's order. Rows with one id are one person, unless that id is only an address that they share."""
    by_id: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_id[entry.person.id].append(entry)
    people = []
    for id, same in by_id.items():
        is_one = len(same) == 1 or any(entry.person.has_own_id for entry in same)
        groups = {id: same} if is_one else _household(same)
        people += [_joined(own if len(groups) > 1 else id, rows, report) for own, rows in groups.items()]
    return [entry.person for entry in sorted(people, key=lambda entry: entry.row)]


def _household(entries: list[Entry]) -> dict[str, list[Entry]]:
    """Each person's rows, by their id. The fullest rows are placed first, so the file's order does not matter."""
    groups: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=_fullest_first):
        compared = groups.items() if len(groups) <= _MOST_COMPARED else ()
        fitting = (id for id, rows in compared if _fits(entry.person, rows))
        groups.setdefault(next(fitting, entry.person.as_housemate().id), []).append(entry)
    return groups


def _fullest_first(entry: Entry) -> tuple[int, bool, str]:
    person = entry.person
    return -len(name_words(person.name)), not person.birthday, person.as_housemate().id


def _fits(person: Customer, rows: list[Entry]) -> bool:
    return not any(entry.person.is_someone_else(person) for entry in rows[:_MOST_COMPARED])


def _joined(id: str, rows: list[Entry], report: ReadingLog) -> Entry:
    (first_row, person), *later = sorted(rows, key=lambda entry: entry.row)
    for entry in later:
        shared = "id" if person.has_own_id else "address"
        report.warn(entry.row, f"It has the same {shared} as row {first_row}, and was merged with it.")
        person = _merged(person, entry.person)
    return Entry(first_row, person if person.id == id else person.replace(id=id))


def _merged(first: Customer, second: Customer) -> Customer:
    """Blanks are filled in, every allergy is kept, and a no outweighs a yes."""
    blanks = {name: value for name, value in second if getattr(first, name) in ("", None)}
    refusals = {name: False for name in ("email_consent", "phone_consent") if getattr(second, name) is False}
    return first.replace(**blanks | refusals).replace(
        unsubscribed=first.unsubscribed or second.unsubscribed,
        preferences=unique(first.preferences + second.preferences),
        allergies=unique(first.allergies + second.allergies),
        note="\n".join(unique([first.note, second.note])),
    )
