"""The runner's jobs that need no graph."""

from datetime import timedelta
from functools import partial

from regulars.adapters.store.conversations import Change
from regulars.app.delivery import statuses
from regulars.app.delivery.outbox import notify, publish_message
from regulars.app.owner.takeover import take_over
from regulars.app.turn.run_context import Finish, RunContext
from regulars.domain.base import digest
from regulars.domain.consent import WINDOW, WINDOWED
from regulars.domain.conversation import BEGINNING, Job, OwnerTask
from regulars.domain.facts import RESTRICTIONS
from regulars.domain.learning import Learning
from regulars.domain.messages import RECENT, Message
from regulars.domain.milestones import milestones_in
from regulars.domain.on_file import with_profile
from regulars.domain.short_term import ShortTerm
from regulars.domain.words import holds_phrase

NUDGE_BEFORE = timedelta(hours=2)
_WAITS_FOR_OWNER = ("held", "hand_off", "question", "unanswered", "failed_turn")


def judge_echo(run: RunContext, jobs: list[Job]) -> Finish:
    """Ours or the owner's? It is judged under the lease, so the send that it may have overtaken has been recorded."""
    app, echo = run.app, jobs[0].echo
    assert echo is not None
    ours = [m for m in app.store.people.latest(run.key, RECENT) if m.channel == echo.channel]
    known = next((m for m in ours if any(digest(echo.channel, part) == echo.id for part in m.part_ids)), None)
    doubted = None if echo.approved else next((m for m in ours if _is_part_in_doubt(run, m, echo.text)), None)
    if doubted and not known:
        settle = partial(statuses.with_part, part=len(doubted.part_ids), platform_id=echo.given_id)
        known = app.store.people.change_message(run.key, doubted.id, settle)
    if known or app.store.people.message(run.key, echo.id):

        def go_on(change: Change) -> None:
            change.conversation.consume(jobs)
            if known and known.status == "queued":
                statuses.resume(change, known)

        return go_on
    business = app.store.shop.business()

    def finish(change: Change) -> None:
        change.conversation.consume(jobs)
        typed = echo.replace(given_id="", marks=milestones_in(echo.text, business))
        change.conversation.marks |= dict.fromkeys(typed.marks, change.now)
        change.put(change.rows.message(typed))
        change.conversation.show(typed)
        change.conversation.index_from(typed)
        take_over(app, change, business, "owner_replied")
        publish_message(app, change, typed)

    return finish


def _is_part_in_doubt(run: RunContext, message: Message, text: str) -> bool:
    sending, channel = run.conversation.sending(message.id), run.app.channels.get(message.channel)
    if not (channel and (message.status == "unknown" or (sending and sending.started == len(message.part_ids)))):
        return False
    return text.split() in [part.split() for part in channel.split(message.text)[len(message.part_ids) :][:1]]


def ask_about_doubt(run: RunContext, jobs: list[Job]) -> Finish:
    """No echo or status has settled a send whose outcome is unknown, so the owner decides."""
    message = run.app.store.people.message(run.key, jobs[0].about)

    def finish(change: Change) -> None:
        change.conversation.consume(jobs)
        if not message or message.status in ("failed", "cancelled") or change.conversation.sending(message.id):
            return
        if message.status != "unknown":  # Word of it came, and whoever had it could not act on it.
            statuses.resume(change, message)
            return
        change.conversation.add_task(OwnerTask(kind="unknown_send", id=message.id, at=change.now, text=message.reason))
        notify(run.app, change, f"unknown {message.id} {jobs[0].at}", "a message may not have arrived", message.text)

    return finish


def plan_nudge(change: Change, channel: str) -> None:
    conversation = change.conversation
    if channel in WINDOWED and any(need.kind in _WAITS_FOR_OWNER for need in conversation.needs):
        due = conversation.heard.get(channel, change.now) + WINDOW - NUDGE_BEFORE
        job = Job(id=digest("nudge", channel), kind="nudge", about=channel, at=change.now, due=due)
        conversation.consume([job])
        if change.now < due:
            conversation.add(job)


def nudge_owner(run: RunContext, jobs: list[Job]) -> Finish:
    def finish(change: Change) -> None:
        conversation, job = change.conversation, jobs[0]
        conversation.consume(jobs)
        closes = conversation.heard.get(job.about, BEGINNING) + WINDOW
        if change.now < closes and any(need.kind in _WAITS_FOR_OWNER for need in conversation.needs):
            detail = "After that, the platform takes no reply until they write again."
            notify(run.app, change, f"nudge {job.due}", "is still waiting, with under two hours left", detail)

    return finish


def reread(run: RunContext, jobs: list[Job]) -> Finish:
    """Brings memory in line with a message that was edited, unsent, or dropped without a turn."""
    store, now = run.app.store, run.app.now()
    message, known = store.people.message(run.key, jobs[0].about), store.people.known(run.key)
    learning = Learning(with_profile(known.facts, known.profiles), now)
    erased, holds_their_words = [], False
    if message:
        learning.read_restrictions(message)
        if message.status != "dropped":
            store.passages.reword(run.key, message.given_id or message.id, message.in_full)
        if message.status == "received":
            told = [fact for fact in known.facts if fact.source == message.id and fact.kind not in RESTRICTIONS]
            erased = [fact for fact in told if not holds_phrase(message.words, fact.quote)]
        if message.status == "unsent":
            store.people.drop_events(run.key, about=message.id)
            facts = (*known.facts, *store.people.retired_facts(run.key))
            erased = [fact for fact in facts if fact.source == message.id]
            checkpoint = run.conversation.checkpoints.get(message.thread)
            short_term = ShortTerm(**run.app.agent.state_at(checkpoint).get("short_term", {}) if checkpoint else {})
            holds_their_words = message.id in short_term.window and bool(short_term.slots or short_term.draft)

    def finish(change: Change) -> None:
        change.conversation.consume(jobs)
        if message and holds_their_words and message.thread not in change.conversation.held:
            change.conversation.checkpoints.pop(message.thread, None)  # Slots are asked for again.
        for fact in learning.added[:30]:
            change.put_fact(fact, is_new=True)
        for fact in erased[:30]:
            if fact.kind in RESTRICTIONS:  # Their words go, and it binds until they say that it should not.
                change.put_fact(fact.replace(quote=""))
            else:
                change.deletes.append(change.rows.fact(fact)[0].key)

    return finish
