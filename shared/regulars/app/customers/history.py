"""Keeps past conversations, from a file or from a platform, so that they can be recalled."""

from collections.abc import Sequence
from datetime import timedelta

from regulars.adapters.store.erasures import Erasures
from regulars.adapters.store.layout import key_of
from regulars.agent.recall import embedded, passages_of
from regulars.app.app import App
from regulars.domain.base import digest
from regulars.domain.customers import PastMessage
from regulars.domain.errors import ServiceError
from regulars.domain.messages import MAX_TEXT, Message
from regulars.domain.usage import Meter

FROM_FILE = "import"


def since_erasure(app: App, ids: Sequence[str], past: Sequence[PastMessage], *, is_here: bool) -> list[PastMessage]:
    """Of someone who was erased: nothing, or once they are a customer again, what was said since."""
    marks = Erasures(app.store.table).of(map(key_of, ids))
    if not (times := [mark.at for mark in marks.values() if mark.at]):
        return list(past)
    return [message for message in past if is_here and message.at > max(times)]


def keep_history(
    app: App, customer: str, past: Sequence[PastMessage], *, channel: str, meter: Meter, dry_run: bool = False
) -> int:
    """Gives how many were new. Running it again, after a crash too, doubles nothing."""
    store, now, is_file = app.store, app.now(), channel == FROM_FILE
    if not is_file:  # The platform still has what was erased here.
        past = since_erasure(app, [message.user_id for message in past], past, is_here=True)
    messages = [
        Message(
            id=digest(channel, message.id),
            given_id=message.id if is_file else "",
            direction=message.direction,
            trigger="import",
            channel=channel,
            thread="" if is_file else channel,
            text=message.text[:MAX_TEXT],
            speaker=message.speaker,
            status="received" if message.direction == "in" else "sent",
            at=message.at,
            stored_at=now + timedelta(microseconds=number),
        )
        for number, message in enumerate(sorted(past, key=lambda message: message.at))
    ]
    present = store.people.messages(customer, (message.id for message in messages))
    new = list({message.id: message for message in messages if message.id not in present}.values())
    if dry_run:
        return len(new)
    passages = passages_of(new)
    try:
        passages = embedded(app, passages, meter)
    except ServiceError:
        if is_file:  # Whoever imports can mend it and try again; a customer should not wait for it.
            raise
    # The index first: a message's row is what marks it as done.
    store.table.put_many(row.typed() for row in store.passages.rows(customer, passages, now))
    store.table.put_many(store.conversations.rows(customer).message(message).typed() for message in new)
    return len(new)
