"""A message that may or may not have left."""

from regulars.adapters.store.conversations import Change
from regulars.app.delivery import statuses
from regulars.app.delivery.outbox import notify
from regulars.app.turn.run_context import Finish, RunContext
from regulars.domain.conversation import OwnerTask
from regulars.domain.jobs import UnconfirmedSendJob


def ask_owner(run: RunContext, jobs: list[UnconfirmedSendJob]) -> Finish:
    """No echo or status has settled a send whose outcome is unknown, so the owner decides."""
    message = run.app.store.people.message(run.key, jobs[0].message_id)

    def finish(change: Change) -> None:
        change.conversation.consume(jobs)
        if not message or message.status in ("failed", "cancelled") or change.conversation.effect(message.id):
            return
        if message.status != "unknown":  # Word of it came, and whoever had it could not act on it.
            statuses.resume(change, message)
            return
        change.conversation.add_task(OwnerTask(kind="unknown_send", id=message.id, at=change.now, text=message.reason))
        notify(run.app, change, f"unknown {message.id} {jobs[0].at}", "a message may not have arrived", message.text)

    return finish
