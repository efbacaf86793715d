"""Turns the console's download of flagged conversations into scenario files, one for each flag."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from regulars.adapters.business_folder import EXAMPLES, example_folder
from regulars.adapters.channels.table import CHATS
from regulars.adapters.store.flags import Flag
from regulars.adapters.toml_files import quoted
from regulars.domain.base import digest
from regulars.domain.conversation import MAX_BURST
from regulars.domain.errors import BadInput, TooMuch
from regulars.domain.messages import MAX_TEXT

_MAX_BYTES = 20_000_000
_EARLIER_TURNS = 4
_LINK_OR_NUMBER = re.compile(r"https?://[^\s|]*[\w/]|\d+(?:[.,]\d+)*")


class _Said(BaseModel):
    id: str
    direction: Literal["in", "out"]
    channel: str = ""
    text: str = ""
    at: datetime


class _Conversation(BaseModel):
    flags: list[Flag]
    messages: list[_Said]


class _Download(BaseModel):
    format: Literal[1]
    conversations: list[_Conversation]


def add_flagged(download: Path, folder: Path) -> list[Path]:
    """Gives the files written. A flag that has its file already is left alone, with whatever was edited in it."""
    if folder in map(example_folder, EXAMPLES):
        raise BadInput("An example cannot take your scenarios. Name your folder, or set REGULARS_BUSINESS.")
    if download.stat().st_size > _MAX_BYTES:
        raise TooMuch(f"{download} is larger than {_MAX_BYTES // 1_000_000} MB, which no download of the console's is.")
    try:
        found = _Download.model_validate_json(download.read_bytes())
    except ValidationError:
        raise BadInput(f"{download} is not the file that the console's page of flagged replies downloads.") from None
    (folder / "scenarios").mkdir(exist_ok=True)
    written = []
    for conversation in found.conversations:
        for flag in conversation.flags:
            code = digest(flag.id, flag.reply)[:8]
            if not (path := folder / "scenarios" / f"flagged-{code}.toml").exists():
                path.write_text("\n".join(_lines(flag, code, conversation.messages)) + "\n", encoding="utf-8")
                written.append(path)
    return written


def _lines(flag: Flag, code: str, messages: list[_Said]) -> Iterator[str]:
    reply = next((message for message in messages if message.id == flag.id), None)
    before = [message for message in messages if reply and message.at < reply.at]
    runs = groupby(sorted(before, key=lambda message: message.at), lambda message: message.direction)
    turns = [[m.text[:MAX_TEXT] for m in run if m.text.strip()] for direction, run in runs if direction == "in"]
    is_greeting = flag.asked == "(birthday)"
    # The last of them is what was flagged, and the owner may have reworded it.
    earlier = [] if is_greeting else [turn[-MAX_BURST:] for turn in turns[:-1] if turn][-_EARLIER_TURNS:]

    yield "# From a flagged reply. It holds a customer's words: take out whatever is private."
    yield "format = 1\n\n[[scenario]]"
    yield f"name = {quoted(f'Flagged {code}: ' + ' '.join(flag.asked.split())[:50])}"
    if reply and reply.channel in CHATS:
        yield f'channel = "{reply.channel}"'
    for turn in earlier:
        yield f"[[scenario.turn]]\ncustomer = [{', '.join(map(quoted, turn))}]"
    yield "[[scenario.turn]]"
    yield "birthday = true" if is_greeting else f"customer = {quoted(flag.asked)}"
    for title, text in (("The better reply", flag.better), ("Your note", flag.note)):
        yield from [f"# {title}: {quoted(text)}"] if text else []
    musts = dict.fromkeys(_LINK_OR_NUMBER.findall(flag.better))
    yield f"says = [{', '.join(map(quoted, musts))}]  # Its numbers and links. Add the words that matter."
    if wrong := max(flag.reply.split("|"), key=len).strip()[:MAX_TEXT]:
        yield f"never_says = {quoted(wrong)}  # Cut this down to what was wrong."
