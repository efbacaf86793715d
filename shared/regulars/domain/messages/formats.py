"""What some channels carry in place of plain text, or beside it."""

from regulars.domain.base import Value


class Email(Value):
    subject: str = ""
    html: str = ""
    reply_to: str = ""
    unsubscribe_url: str = ""


class Template(Value):
    """Wording that the platform has approved, for use outside its 24-hour window."""

    template: str = ""
    template_language: str = ""
    template_values: tuple[str, ...] = ()
