"""What differs between two versions of a business, key by key."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from regulars.domain.base import digest
from regulars.domain.business import Business, Detail

Path = tuple[str, ...]


@dataclass(frozen=True)
class Difference:
    path: Path
    before: Any
    after: Any
    """None where the key is not set."""

    @property
    def key(self) -> str:
        return ".".join(self.path)


def _flat(business: Business | None) -> dict[Path, Any]:
    """A detail, route, kind of record or example changes as one, so that a merge never leaves half of it."""
    flat: dict[Path, Any] = {}
    for name, value in (business.model_dump(mode="json", exclude_defaults=True) if business else {}).items():
        if name == "examples":
            for example in value:
                flat.setdefault((name, example["customer"]), []).append(example["owner"])
        elif isinstance(value, dict):
            flat |= {(name, inner): item for inner, item in value.items()}
        else:
            flat[name,] = value
    return flat


def differences(before: Business | None, after: Business) -> list[Difference]:
    old, new = _flat(before), _flat(after)
    # Compared as text, since the order of a record's fields and of the booking slots matters.
    changed = [path for path in old | new if json.dumps(old.get(path)) != json.dumps(new.get(path))]
    return [Difference(path, old.get(path), new.get(path)) for path in changed]


def with_changes(business: Business, changes: list[Difference]) -> Business:
    """Raises ValidationError where the two do not fit together."""
    nested: dict[str, Any] = {}
    for (name, *inner), value in (_flat(business) | {change.path: change.after for change in changes}).items():
        if value is None:
            continue
        if name == "examples":
            nested.setdefault(name, []).extend({"customer": inner[0], "owner": owner} for owner in value)
        elif inner:
            nested.setdefault(name, {})[inner[0]] = value
        else:
            nested[name] = value
    return Business.model_validate(nested)


def with_details(business: Business, replacements: Mapping[str, Detail | None]) -> Business:
    """Replaces those of these details that it has. None removes one."""
    details = {code: replacements.get(code, detail) for code, detail in business.details.items()}
    return business.replace(details={code: detail for code, detail in details.items() if detail})


def fingerprint(code: str, detail: Detail) -> str:
    return digest(code, detail.model_dump_json(exclude_defaults=True))
