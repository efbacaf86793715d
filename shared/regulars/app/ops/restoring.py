"""The store that was exported may have gone on working. So nothing that it may have sent since leaves unasked."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from regulars.adapters.store.conversations import Change, Stored
from regulars.adapters.store.layout import key_of
from regulars.adapters.store.table import Item
from regulars.app.app import App
from regulars.app.customers.erased import was_erased
from regulars.app.delivery.outbox import SYSTEM
from regulars.app.ops.dead_letters import set_aside
from regulars.app.ops.sweep import reminder_of
from regulars.domain.birthdays import Greeting, coming, days_to_scan
from regulars.domain.conversation import Job, OwnerTask
from regulars.domain.customers import Customer
from regulars.domain.records import Record

MAY_BE_DONE = "it was under way at the export, and may have been sent since"


def is_customer(head: Item) -> bool:
    conversation = Stored.of(head).conversation
    return not conversation.same_as and conversation.id != SYSTEM


def hold_back(app: App, change: Change, reminders: list[Record]) -> int:
    """Turns become dead letters, and sends wait in the console. Gives how many of them there are."""
    conversation, people = change.conversation, app.store.people
    doubts = [job for job in conversation.inbox if job.kind == "doubt"]
    ids = [*(send.id for send in conversation.outbox if send.lane != "dashboard"), *(job.about for job in doubts)]
    unsent = [m for m in people.messages(change.rows.customer, ids).values() if m.status in ("queued", "unknown")]
    due = [reminder_of(change, record, app.store.shop.business()) for record in reminders]
    unsent += [reminder for reminder in due if not people.message(change.rows.customer, reminder.id)]
    conversation.outbox = [send for send in conversation.outbox if send.lane == "dashboard"]  # Known by their ids.
    for message in unsent:
        # Not "unknown", which a late word from the platform would settle by sending the other parts.
        change.put(change.rows.message(message.replace(status="failed", reason=MAY_BE_DONE)))
        if message.is_interaction:
            conversation.add_task(OwnerTask(kind="unknown_send", id=message.id, at=change.now, text=MAY_BE_DONE))
    waiting = sum(message.is_interaction for message in unsent)

    # A draft whose countdown or approval is dropped stays held.
    stale = [
        job for job in conversation.inbox if job.kind == "review" or (job.kind == "nudge" and job.due <= change.now)
    ]
    conversation.consume([*doubts, *stale])
    while first := next((job for job in conversation.inbox if _may_have_run(job, change)), None):
        set_aside(change, conversation.burst_of(first), MAY_BE_DONE)
        waiting += 1
    conversation.lease = None
    if not (conversation.absorbing or conversation.erasing):
        conversation.look_at = conversation.next_due()
    return waiting


def _may_have_run(job: Job, change: Change) -> bool:
    is_their_day = job.not_after is not None and job.not_after - timedelta(days=1) <= change.now < job.not_after
    return job.kind == "message" or (job.kind == "birthday" and is_their_day)


def fetched_birthdays(app: App) -> list[Customer]:
    fetched = app.user_api.born_on(days_to_scan(app.now())) if app.user_api else ()
    return [
        customer for customer in fetched if app.store.conversations.find(customer.id) or not was_erased(app, customer)
    ]


def pass_over_birthdays(app: App, fetched: list[Customer]) -> int:
    """Today's birthdays that the export knows nothing of. The next scan would greet them again."""
    store, settings, now = app.store, app.settings, app.now()
    passed = 0
    for customer in (*fetched, *store.people.born_on(days_to_scan(now))):
        zone = ZoneInfo(customer.timezone) if customer.timezone else settings.timezone
        occasion = customer.birthday and coming(customer.birthday, zone, settings.birthday_cron_hour, now)
        key = key_of(customer.id)
        if occasion and occasion.starts <= now and all(g.year != occasion.year for g in store.people.greetings(key)):
            greeting = Greeting(year=occasion.year, status="written", reason="it may have been sent since the export")
            store.table.write([store.conversations.rows(key).greeting(greeting)])
            passed += 1
    return passed
