"""What the owner's own words make true of a conversation, just as the assistant's would."""

from regulars.domain.business import Business
from regulars.domain.guardrail import states_price
from regulars.domain.messages import Milestone


def milestones_in(text: str, business: Business) -> tuple[Milestone, ...]:
    link, first_contact = business.booking.link, business.conversations.first_contact
    said: dict[Milestone, bool] = {
        "link": bool(link) and link in text,
        "pricing": states_price(text),
        "introduced": bool(first_contact) and first_contact in text,
    }
    return tuple(mark for mark, is_said in said.items() if is_said)
