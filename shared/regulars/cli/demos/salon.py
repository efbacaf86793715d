"""One appointment's life: booked, reminded, moved and cancelled."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from regulars.adapters.store.layout import key_of
from regulars.app.diary.reminders import reminder_news
from regulars.app.diary.telling import news_id
from regulars.cli.demos.stage import Stage
from regulars.cli.terminal import said
from regulars.domain.diary import Span
from regulars.domain.diary.wording import appointment_in_words, when_in_words

_ZONE = ZoneInfo("Europe/London")
_TUESDAY = datetime(2027, 3, 16, 11, tzinfo=_ZONE)
_FRIDAY = datetime(2027, 3, 19, 10, tzinfo=_ZONE)
_CUSTOMER = "chloe"


def play() -> None:
    with Stage("salon", timezone=_ZONE, regulars_now=_TUESDAY) as stage:

        def says(*texts: str) -> None:
            for text in texts:
                stage.converse(_CUSTOMER, "Chloe", text)

        stage.introduce()
        stage.step("She is asked only what a cut needs, and offered times that are really free")
        _show_time(stage)
        says("Got anything Saturday morning for a cut with Ana?", "long")
        stage.step("A side question does not lose the booking")
        says("Is there parking?", "The second one")
        stage.step("Only a yes to the summary books it")
        _show_diary(stage)
        says("Yes")
        _show_diary(stage)
        stage.step("The day before, she is reminded")
        stage.skip_to(_FRIDAY)
        _show_time(stage)
        _show_reminders(stage)
        stage.step("She moves it")
        says("Can I move it to Thursday at 5pm?", "Yes")
        _show_diary(stage)
        stage.step("She cancels, and the time is free again")
        says("Sorry, please cancel my appointment", "Yes")
        _show_diary(stage)


def _show_time(stage: Stage) -> None:
    stage.note(f"It is {when_in_words(stage.app.now(), _ZONE, stage.app.store.shop.business())}.")


def _show_diary(stage: Stage) -> None:
    store = stage.app.store
    visits = store.diary.visits(Span(_TUESDAY, _TUESDAY + timedelta(days=14)))
    lines = [appointment_in_words(visit.appointment, _ZONE, store.shop.business()) for visit in visits]
    said("the diary", "\n".join(lines) or "(empty)", "yellow")


def _show_reminders(stage: Stage) -> None:
    store, key = stage.app.store, key_of(_CUSTOMER)
    for appointment in store.diary.of(key):
        reminder = store.people.message(key, news_id(reminder_news(appointment)))
        if reminder and reminder.was_said:
            said("assistant", reminder.text, "cyan")
