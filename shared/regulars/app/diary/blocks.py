"""Time that is kept clear: the owner's blocks, and holds."""

from datetime import timedelta

from regulars.app.diary.day_rows import DayRows
from regulars.domain.diary import EVERYONE, Block, DiaryRefusal, Reason, Schedule, all_staff
from regulars.domain.errors import BadInput

MOST_DAYS = 62  # Each is a row of one transaction.


def add_block(rows: DayRows, schedule: Schedule, block: Block) -> None:
    _check_length(block)
    allowed = all_staff(schedule.business) if block.lapses_at else [*all_staff(schedule.business), EVERYONE]
    if block.staff not in allowed:
        raise BadInput("staff: there is nobody with that code.")
    if any(booked.id == block.id for day in schedule.days for booked in day.bookings):
        raise DiaryRefusal(Reason.CHANGED)
    if block.lapses_at and schedule.overlaps(block.staff, block.span):
        raise DiaryRefusal(Reason.TAKEN)
    rows.add(block.staff, block.span, block)


def remove_block(rows: DayRows, block: Block) -> set[Block]:
    """Gives what stood under its id. A hold that has become an appointment is left alone."""
    _check_length(block)
    standing = {each for day in rows.during(block.span) for each in day.blocks if each.id == block.id}
    for each in standing:
        rows.remove(each.staff, each.span, each.id)
    return standing


def _check_length(block: Block) -> None:
    if block.end <= block.start:
        raise BadInput("end: a block must end after it starts.")
    if block.end - block.start > timedelta(days=MOST_DAYS):
        raise BadInput(f"end: a block lasts at most {MOST_DAYS} days. Add several, or change the hours.")
