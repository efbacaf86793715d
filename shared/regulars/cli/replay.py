"""`regulars replay`."""

from typing import Annotated

import typer

from regulars.app.ops import dead_letters
from regulars.cli.opening import open_app
from regulars.cli.terminal import out, safe
from regulars.domain.errors import NotFound


def replay(
    turn: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="One dead letter; its first letters will do.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Replay every dead letter.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be replayed.")] = False,
) -> None:
    """List the runs that failed, or try them again."""
    with open_app(publishes=False) as (app, local):
        letters = sorted(dead_letters.list_dead_letters(app), key=lambda letter: letter.at)
        chosen = [letter for letter in letters if turn is None or letter.id.startswith(turn)]
        if turn is not None and len(chosen) != 1:
            raise NotFound(
                f"{len(chosen)} dead letters have an id that starts like that. `regulars replay` lists them."
            )
        replays = bool(turn or everything)
        if replays and not dry_run:
            dead_letters.replay(app, *(letter.id for letter in chosen))
        for letter in chosen:
            verb = ("would replay " if dry_run else "replayed ") if replays else ""
            at = letter.at.astimezone(app.settings.timezone)
            out.print(safe(f"{verb}{letter.id}  {letter.customer}  {at:%Y-%m-%d %H:%M}  {letter.cause}"))
        if not chosen:
            out.print("There are no dead letters.")
        if local and replays and not dry_run:
            local.drain()
