"""Reads a business folder: every `*.toml` in it makes up the business, and a `catalog.*` is its catalog."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.numbers import is_currency
from phonenumbers import SUPPORTED_REGIONS
from pydantic import ValidationError

from regulars.adapters.toml_files import MAX_BYTES, explain, files_in, read_toml
from regulars.domain.business import Business
from regulars.domain.errors import BadInput

EXAMPLES = ("gift-shop", "auto-shop", "assistant", "salon")
_CATALOG_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xml")


def example_folder(name: str) -> Path:
    return Path(str(files("regulars") / "businesses" / name))


def find_folder(name: str) -> Path:
    folder = Path(name).expanduser()
    folder = folder.parent if folder.name == "business.toml" else folder
    if (folder / "business.toml").is_file():
        return folder
    if name in EXAMPLES:
        return example_folder(name)
    if misnamed := next(folder.glob("[Bb]usiness.*"), None):
        raise BadInput(f"{misnamed}: rename it to business.toml.")
    raise BadInput(
        f"{name} is not a folder with a business.toml, nor one of {', '.join(EXAMPLES)}. "
        "Check REGULARS_BUSINESS, or make a folder with `regulars init`."
    )


def catalog_file(folder: Path) -> Path | None:
    named = sorted(path for path in folder.iterdir() if path.stem.lower() == "catalog" and path.suffix != ".toml")
    readable = [path for path in named if path.suffix.lower() in _CATALOG_SUFFIXES]
    if len(readable) > 1:
        raise BadInput(f"{folder} has both {readable[0].name} and {readable[1].name}. Keep the one that is current.")
    if named and not readable:
        raise BadInput(f"{named[0]}: save it as catalog.csv or catalog.xlsx.")
    return next(iter(readable), None)


def read_business(folder: Path) -> Business:
    merged: dict[str, Any] = {}
    found_in: dict[str, Path] = {}
    for path in files_in(folder, ".toml"):
        for key, value in read_toml(path).items():
            if key == "scenario":
                raise BadInput(f"{path}: scenarios go in {folder / 'scenarios'}. Move the file there.")
            if key in merged:
                raise BadInput(f"{path}: {key} is already set in {found_in[key].name}. Keep it in one file.")
            merged[key], found_in[key] = value, path
    try:
        business = Business.model_validate(merged)
        faults = list(_unknown_names(business))
    except ValidationError as error:
        faults = [explain(fault, Business) for fault in error.errors()]
    if faults:
        keys = (fault.partition(":")[0].partition(".")[0] for fault in faults)
        paths = (found_in.get(key, folder / "business.toml") for key in keys)
        raise BadInput("\n".join(f"{path}: {fault}" for path, fault in zip(paths, faults, strict=True)))
    if len(business.model_dump_json(exclude_defaults=True).encode()) > MAX_BYTES:
        raise BadInput(f"{folder} holds more than {MAX_BYTES // 1000} KB of settings, details and examples.")
    return business


def _unknown_names(business: Business) -> Iterator[str]:
    if not is_currency(business.currency):
        yield f'currency: "{business.currency}" is no ISO code. Use one such as "USD" or "EUR"'
    if business.country and business.country not in SUPPORTED_REGIONS:
        yield f'country: "{business.country}" is no ISO code. Use one such as "US", or "GB" for the United Kingdom'
    try:
        Locale.parse(business.locale)
    except (UnknownLocaleError, ValueError):
        yield f'locale: "{business.locale}" is unknown. Use one such as "en_GB" or "de_DE"'
