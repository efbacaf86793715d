"""One folder of data for each language, named by its two-letter code: code's lines, and the words that code reads."""

import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

FOLDERS: list[Traversable] = sorted(
    (folder for folder in files(__package__).iterdir() if len(folder.name) == 2), key=lambda folder: folder.name
)


@cache
def by_language(name: str) -> dict[str, dict[str, Any]]:
    """The file `name`.toml of each language that has one, by the language's code."""
    found = {folder.name: folder / f"{name}.toml" for folder in FOLDERS}
    return {code: tomllib.loads(file.read_text(encoding="utf-8")) for code, file in found.items() if file.is_file()}


def spoken_languages() -> tuple[str, ...]:
    """Those in which code can say its own lines. Of the others it only reads labels."""
    return tuple(folder.name for folder in FOLDERS if (folder / "texts.toml").is_file())
