"""Drafts that wait for the owner."""

from regulars.adapters.store.conversations import Change
from regulars.app.app import App
from regulars.app.waking import change_and_wake
from regulars.domain.base import digest
from regulars.domain.conversation import Decision
from regulars.domain.errors import BadInput, NotFound
from regulars.domain.jobs import ReviewJob
from regulars.domain.messages import turn_parts


def decide(app: App, decision: Decision) -> bool:
    """Hands the decision to the runner. False if that draft is no longer held: a stale approval approves nothing."""
    if decision.action == "edit" and not decision.text.strip():
        raise BadInput("text: an edit needs the text to send.")
    customer, job_id = turn_parts(decision.turn_id)
    stored = app.store.conversations.at(customer)
    if not (stored and (app.store.people.turn(stored.key, job_id) or app.store.people.message(stored.key, job_id))):
        raise NotFound("There is no turn with that id.")

    def add(change: Change) -> bool:
        conversation = change.conversation
        thread = conversation.thread_holding(decision)
        if thread is None:
            return False
        # The owner's word replaces the countdown's, even one that the runner is acting on at this moment.
        conversation.consume([job for job in conversation.inbox if job.id == countdown_id(decision)])
        key = digest("review", job_id, str(decision.version))
        conversation.add(ReviewJob(id=key, thread=thread, decision=decision, at=change.now, due=change.now))
        return True

    return change_and_wake(app, stored, add)


def countdown_id(decision: Decision) -> str:
    return digest("countdown", turn_parts(decision.turn_id)[1], str(decision.version))


def drop(app: App, change: Change, thread: str, reason: str) -> None:
    """Cancel the thread's held draft, if it has one."""
    conversation, people = change.conversation, app.store.people
    if (draft := conversation.held.pop(thread, None)) is None:
        return
    conversation.settle(draft.turn_id, "held")
    conversation.consume([job for job in conversation.jobs(ReviewJob) if job.thread == thread])
    if reply := people.message(change.rows.customer, draft.reply_id):
        change.put(change.rows.message(reply.replace(status="cancelled", reason=reason)))
    if turn := people.turn(change.rows.customer, turn_parts(draft.turn_id)[1]):
        change.put(change.rows.turn(turn.replace(status="ignored", reason=reason)))
