"""What must hold once redelivery and the sweeper have run, whatever went wrong before."""

from collections import Counter

from harness.crash.witness import tags_in
from regulars.adapters.store.conversations import Stored
from regulars.adapters.store.table import Item
from regulars.domain.jobs import NudgeJob, RetryEffectJob
from regulars.domain.messages import API, turn_parts


class Doubled(AssertionError):
    pass


class Lost(AssertionError):
    pass


def exactly(found, wanted, what):
    if Counter(found) - Counter(wanted):
        raise Doubled(f"{what}: {found}, not {wanted}")
    if Counter(wanted) - Counter(found):
        raise Lost(f"{what}: {found}, not {wanted}")


def conversations(rig):
    return [Stored.of(Item(row)) for row in rig.rows() if row["sk"]["S"] == "HEAD"]


def nothing_is_stuck(rig):
    for stored in conversations(rig):
        left = stored.conversation
        assert not any((left.lease, left.outbox, left.absorbing, left.erasing)), "a lease or an effect is stuck"
        assert left.inbox == left.jobs(NudgeJob), "a job is stuck"
        assert "queued" not in [message.status for message in rig.app.store.people.all_messages(stored.key)]


def nothing_came_twice(rig):
    said = [(sent.to, sent.text) for sent in rig.platforms.delivered]
    exactly(said, set(said), "delivered")
    done = list(rig.service.done.values())
    exactly(done, set(done), "done under two keys")


def performed(rig, keys):
    """Each effect was done under its key, or waits for the owner. Gives how many wait."""
    parked = [job for stored in conversations(rig) for job in stored.conversation.parked]
    waiting = {job.effect.id for job in parked if isinstance(job, RetryEffectJob)}
    exactly(list({*rig.service.done, *waiting}), keys, "effects")
    return len(waiting)


def answered(rig, user, tags):
    """Each message got one reply, whole and in order, or the owner is shown why not. Gives how many were shown."""
    store = rig.app.store
    stored, (channel, _, address) = store.conversations.get(user), user.partition(":")
    messages = store.people.all_messages(stored.key)
    theirs = [message for message in messages if message.direction == "in"]
    exactly(tags_in(*(message.text for message in theirs)), tags, "stored")
    replies = {message.id: message for message in messages if message.direction == "out" and message.is_interaction}
    if theirs[0].channel == API:
        received = [reply.text for reply in replies.values() if reply.status == "sent"]
    else:
        received = rig.platforms.texts(channel, address)
    needs, shown = {need.id for need in stored.conversation.needs}, []
    for message in theirs:
        turn = store.people.turn(stored.key, turn_parts(message.turn_id)[1])
        reply = replies.get(turn.reply_id) if turn else None
        if reply and reply.status == "sent":
            if reply.text not in " ".join(received):
                raise Lost("a reply is on record as sent, and did not arrive whole")
        elif needs & {
            reply and reply.id,
            *(job.about_turn for job in stored.conversation.parked if job.id == message.id),
        }:
            shown += tags_in(message.text)
        else:
            raise Lost("a message was neither answered nor shown to the owner")
    got = tags_in(*received)
    exactly(got, [tag for tag in tags if tag in got or tag not in shown], "answered")
    if not stored.conversation.parked:
        # A send in doubt holds up nothing, so it comes late if a frozen runner completes it after all.
        doubted = tags_in(*(sent.text for sent in rig.platforms.delivered if "may not have arrived" in sent.text))
        excused = {*shown, *doubted}
        assert [t for t in got if t not in excused] == [t for t in tags if t not in excused], "out of order"
    return len(shown)
