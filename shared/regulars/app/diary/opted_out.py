"""An SMS of just "Cancel" is the carriers' opt-out, though its sender may have meant their appointment."""

from regulars.adapters.channels.table import channel_named
from regulars.adapters.store.conversations import Change
from regulars.app.app import App
from regulars.domain.conversation import OwnerTask
from regulars.domain.messages import Message
from regulars.domain.words import words

_WHY = (
    'They texted "Cancel", which phone networks take as STOP, so they cannot be messaged. '
    "Call them to ask whether they are coming."
)


def flag_still_booked(app: App, change: Change, message: Message) -> None:
    """Each item has the id of its appointment's reminder, so a move or a cancellation settles it."""
    is_an_opt_out = message.trigger == "consent" and "cancel" in channel_named(message.channel).stop_words
    if not (is_an_opt_out and "cancel" in words(message.words)):
        return
    # These load the business's types, which the webhook's cold start does without.
    from regulars.app.diary.reminders import reminder_news
    from regulars.app.diary.telling import news_id
    from regulars.domain.diary.wording import appointment_in_words

    for appointment in app.store.diary.of(change.rows.customer):
        if appointment.status == "booked" and change.now < appointment.start:
            what = appointment_in_words(appointment, app.settings.timezone, app.store.shop.business())
            about, text = news_id(reminder_news(appointment)), f"{what} is still booked. {_WHY}"
            change.conversation.add_task(OwnerTask(kind="still_booked", id=about, at=change.now, text=text))
