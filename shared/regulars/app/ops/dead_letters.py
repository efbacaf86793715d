"""Work that failed again and again is parked, so that it holds up nothing, and waits for a replay."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from pydantic import ValidationError

from regulars.adapters.queue import Wake
from regulars.adapters.store import layout
from regulars.adapters.store.conversations import Change, Stored
from regulars.app.app import App
from regulars.app.delivery.outbox import notify, outgoing, queue
from regulars.app.owner import held_replies
from regulars.app.waking import wake
from regulars.domain.base import digest
from regulars.domain.conversation import Job, OwnerTask
from regulars.domain.errors import NotFound, RegularsError
from regulars.domain.jobs import (
    DraftJob,
    MessageJob,
)
from regulars.domain.messages import Message, Turn, turn_id, turn_parts

if TYPE_CHECKING:
    from regulars.app.turn.run_context import Finish, RunContext

_MOST_PARKED = 1000
_GIVEN_UP = "the runner failed each time that it was woken, and its log says why"
_UNREADABLE = "not a wake that this release can read; a replay removes it"


@dataclass(frozen=True)
class DeadLetter:
    id: str
    """Of the turn, or a digest of a wake that SQS gave up on."""
    customer: str
    at: datetime
    cause: str


def park(run: "RunContext", jobs: list[Job], cause: str) -> "Finish":
    app, first = run.app, jobs[0]
    failed = turn_id(run.key, jobs[-1].id)
    # Sent first: should the commit not follow, a spare dead letter replays nothing.
    app.queue.bury(Wake(customer=run.key, replay=tuple(job.id for job in jobs)))
    awaits_answer = isinstance(first, MessageJob) and not first.alone
    last = app.store.people.message(run.key, jobs[-1].id) if awaits_answer else None
    apology = _apology(run, last) if last else ""

    def finish(change: Change) -> None:
        conversation = change.conversation
        if all(job.id != first.id for job in conversation.inbox):
            return  # The write that seemed to fail took effect, so a replay would repeat it.
        is_told = conversation.has_task("failed_turn")
        set_aside(change, jobs, cause)
        if isinstance(first, DraftJob):
            held_replies.drop(app, change, first.thread, "a newer message superseded it")
        if is_told:
            return
        notify(app, change, f"parked {failed} {change.now}", "something failed, and waits for a replay", cause)
        if last and apology:
            where = {"channel": last.channel, "address": last.address, "thread": last.thread, "turn_id": failed}
            queue(change, outgoing(change, digest("apology", failed), text=apology, **where))

    return finish


def set_aside(change: Change, jobs: list[Job], cause: str) -> None:
    conversation, failed = change.conversation, turn_id(change.rows.customer, jobs[-1].id)
    conversation.consume(jobs)
    conversation.parked = [*conversation.parked, *(job.replace(cause=cause, about_turn=failed) for job in jobs)]
    del conversation.parked[:-_MOST_PARKED]
    conversation.add_task(OwnerTask(kind="failed_turn", id=failed, at=change.now, text=cause))
    if isinstance(jobs[0], DraftJob):
        ids = tuple(job.id for job in jobs)
        change.put(change.rows.turn(Turn(id=failed, status="failed", reason=cause, job_ids=ids, at=change.now)))


def _apology(run: "RunContext", last: Message) -> str:
    """A customer is not left in silence, unless the owner approves every reply or has already been apologised for."""
    app = run.app
    with suppress(RegularsError, ValidationError):  # The business itself may be what fails.
        business = app.store.shop.business()
        is_open = not business.conversations.only_senders and (app.settings.review or business.review.mode) != "approve"
        if is_open and not app.store.people.message(run.key, digest("apology", turn_id(run.key, last.id))):
            return business.apology
    return ""


def unpark(app: App, stored: Stored, job_ids: Collection[str]) -> Stored:
    def again(change: Change) -> None:
        conversation = change.conversation
        jobs = [job for job in conversation.parked if job.id in job_ids]
        conversation.parked = [job for job in conversation.parked if job not in jobs]
        conversation.bring_back(jobs, change.now, about_turn="")
        conversation.inbox.sort(key=lambda job: job.at)  # Behind any older one that was replayed just before.
        for failed in {job.about_turn for job in jobs}:
            conversation.settle(failed, "failed_turn")
            if any(job.about_turn == failed and isinstance(job, DraftJob) for job in jobs):
                change.put(change.rows.turn(Turn(id=failed, status="pending", at=change.now)))

    return app.store.conversations.change(stored, again)[0]


def list_dead_letters(app: App) -> Iterator[DeadLetter]:
    table = app.store.table
    heads = table.get_many(item.key for listed in layout.NEEDS for item in table.query(listed, index="lists"))
    for conversation in (Stored.of(item).conversation for item in heads.values()):
        for job in {job.about_turn: job for job in conversation.parked}.values():
            yield DeadLetter(job.about_turn, conversation.id, job.at, job.cause)
    given_up: dict[str, DeadLetter] = {}

    def note(body: str, at: datetime) -> bool:
        dead = _read(body)
        if not (dead and dead.replay) and digest(body) not in given_up:
            who, cause = (_customer_id(app, dead.customer), _GIVEN_UP) if dead else ("", _UNREADABLE)
            given_up[digest(body)] = DeadLetter(digest(body), who, at, cause)
        return False

    app.queue.sift_dead_letters(note)
    yield from given_up.values()


def replay(app: App, *letter_ids: str) -> None:
    """Also removes what is no longer needed from the dead-letter queue, so that its alarm clears."""
    missing = {letter_id for letter_id in letter_ids if not _replay_turn(app, letter_id)}

    def is_done(body: str, _: datetime) -> bool:
        dead = _read(body)
        if dead and dead.replay:
            stored = app.store.conversations.at(dead.customer)
            return not (stored and any(job.id in dead.replay for job in stored.conversation.parked))
        if dead and digest(body) in missing:
            app.queue.wake(dead, at=app.now(), now=app.now())
        missing.discard(digest(body))
        return digest(body) in letter_ids

    app.queue.sift_dead_letters(is_done)
    if missing:
        raise NotFound("There is no dead letter with that id. `regulars replay` lists them.")


def _replay_turn(app: App, failed_turn: str) -> bool:
    customer, job_id = turn_parts(failed_turn)
    stored = app.store.conversations.at(customer) if job_id else None
    ids = [job.id for job in stored.conversation.parked if job.about_turn == failed_turn] if stored else []
    if stored and ids:
        wake(app, unpark(app, stored, ids))
    return bool(ids)


def _read(body: str) -> Wake | None:
    try:
        return Wake.model_validate_json(body)
    except ValidationError:
        return None


def _customer_id(app: App, key: str) -> str:
    with suppress(RegularsError, ValidationError):  # Their row may be the very thing that fails.
        if stored := app.store.conversations.at(key):
            return stored.conversation.id
    return key
