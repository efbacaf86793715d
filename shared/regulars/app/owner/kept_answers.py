"""Keeps the owner's answer to one customer as a detail for everyone, once the owner has seen what it gives away."""

from dataclasses import dataclass

from regulars.app.app import App
from regulars.app.business.details import keep_detail
from regulars.app.customers.askers import Asker, own_contacts
from regulars.domain.base import digest
from regulars.domain.personal import personal_in
from regulars.domain.words import words


@dataclass(frozen=True)
class Wording:
    """What others would be told."""

    code: str
    title: str
    text: str
    warnings: tuple[str, ...]

    @property
    def confirmation(self) -> str:
        """What the owner's tick carries. It stands for these warnings, and for none that an edit adds."""
        return digest(*self.warnings)

    def is_cleared_by(self, confirmation: str) -> bool:
        return not self.warnings or confirmation == self.confirmation


def code_for(turn_id: str) -> str:
    return f"kept_{turn_id[-8:]}"


def checked(app: App, asker: Asker, code: str, *, title: str, text: str) -> Wording:
    business = app.store.shop.business()
    public = own_contacts(app, business)
    names = [*asker.names, *asker.names_repeated_in(f"{title}\n{text}")]
    finds = [find for part in (title, text) for find in personal_in(part, names, public=public)]
    warnings = [f"{find.kind.capitalize()}: {find.text}" for find in finds]
    is_untitled = code in business.details and business.needs_title(code)
    if asker.is_quoted_by(title) or (is_untitled and words(title) == words(business.details[code].title)):
        warnings.append(f"Perhaps the customer's own words: {title}")
    return Wording(code, title, text, tuple(dict.fromkeys(warnings)))


def keep(app: App, wording: Wording, *, confirmation: str = "", **more: str) -> bool:
    """False if it draws a warning that the owner has not confirmed. Nothing is then published."""
    if not wording.is_cleared_by(confirmation):
        return False
    keep_detail(app, wording.code, title=wording.title, text=wording.text, **more)
    return True
