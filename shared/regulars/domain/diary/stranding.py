"""Appointments that the business's hours, services or staff do not provide for."""

from datetime import tzinfo

from regulars.domain.business import Business
from regulars.domain.diary.appointments import CHAIR, Appointment
from regulars.domain.diary.days import Span
from regulars.domain.diary.working import open_spans, working_spans


def newly_stranded(before: Business, after: Business, appointment: Appointment, zone: tzinfo) -> list[str]:
    """What is wrong with it after a change to the business, and was not before."""
    known = _faults(before, appointment, zone)
    return [fault for fault in _faults(after, appointment, zone) if fault not in known]


def _faults(business: Business, appointment: Appointment, zone: tzinfo) -> list[str]:
    span, day = Span(appointment.start, appointment.end), appointment.start.astimezone(zone).date()
    person, services = business.staff.get(appointment.staff), [item.service for item in appointment.items]
    is_open = any(hours.holds(span) for hours in open_spans(business, day, zone))
    is_working = any(hours.holds(span) for hours in working_spans(business, appointment.staff, day, zone))
    faults = {
        "You are closed then": not is_open,
        "Outside their hours": is_open and not is_working,
        "With someone who is not on the staff": appointment.staff != CHAIR and person is None,
        "With nobody in particular": appointment.staff == CHAIR and bool(business.staff),
        "A service that is not offered": any(code not in business.services for code in services),
        "A service that they do not do": person is not None and not all(map(person.does, services)),
    }
    return [fault for fault, holds in faults.items() if holds]
