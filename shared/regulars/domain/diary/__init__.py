"""Appointments, free times and the rules of the diary."""

from regulars.domain.diary.appointments import CHAIR, Actor, Appointment, BookedItem, appointment_id, customer_in
from regulars.domain.diary.days import EVERYONE, Block, Booked, Span, StaffDay
from regulars.domain.diary.edits import (
    AddBlock,
    Book,
    Cancel,
    DeclineOffer,
    Edit,
    JoinWaitingList,
    LeaveWaitingList,
    Mark,
    Move,
    RemoveBlock,
)
from regulars.domain.diary.quotes import Quote, item_for, item_with_option_open, quote, quote_of
from regulars.domain.diary.refusals import CalendarUnread, DiaryRefusal, Reason
from regulars.domain.diary.schedule import FreeTime, Outside, Schedule, why_too_late
from regulars.domain.diary.waits import MOST_WAITS, Freed, Offer, Wait
from regulars.domain.diary.working import all_staff, open_spans, staff_for, working_spans

__all__ = [
    "CHAIR",
    "EVERYONE",
    "MOST_WAITS",
    "Actor",
    "AddBlock",
    "Appointment",
    "Block",
    "Book",
    "Booked",
    "BookedItem",
    "CalendarUnread",
    "Cancel",
    "DeclineOffer",
    "DiaryRefusal",
    "Edit",
    "FreeTime",
    "Freed",
    "JoinWaitingList",
    "LeaveWaitingList",
    "Mark",
    "Move",
    "Offer",
    "Outside",
    "Quote",
    "Reason",
    "RemoveBlock",
    "Schedule",
    "Span",
    "StaffDay",
    "Wait",
    "all_staff",
    "appointment_id",
    "customer_in",
    "item_for",
    "item_with_option_open",
    "open_spans",
    "quote",
    "quote_of",
    "staff_for",
    "why_too_late",
    "working_spans",
]
