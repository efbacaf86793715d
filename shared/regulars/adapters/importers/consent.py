"""What a customer list says about marketing consent. Silence is never a yes."""

from typing import NamedTuple

from regulars.adapters.importers.cells import is_placeholder, key, yes_or_no
from regulars.adapters.importers.reading import ReadingLog, quoted
from regulars.adapters.importers.tables import Row
from regulars.adapters.importers.vocabulary import cell_words, columns

_VENDORS_EMAIL = (
    "acceptsemailmarketing acceptsmarketing emailmarketingconsent emailsubscriptionstatus emailmarketingstatus"
)
_VENDORS_PHONE = "acceptssmsmarketing smsmarketingconsent smsmarketingstatus smssubscriptionstatus"
_BOTH = columns("consent", "both")
_EMAIL = f"emailconsent {_VENDORS_EMAIL} {columns('consent', 'email')}"
_PHONE = f"phoneconsent smsconsent {_VENDORS_PHONE} {columns('consent', 'phone')}"
_WITHDRAWAL = columns("consent", "withdrawal")
_STATUS = columns("customers", "status")
COLUMNS = f"{_BOTH} {_EMAIL} {_PHONE} {_WITHDRAWAL} {_STATUS}"

_GIVEN = cell_words("consent_given")
_WITHDRAWN = cell_words("consent_withdrawn")
_NOT_GIVEN = cell_words("consent_not_given")


class Consent(NamedTuple):
    email: bool | None
    phone: bool | None
    unsubscribed: bool


def consent_of(row: Row, report: ReadingLog) -> Consent:
    both, email, phone = (_answer(row, row.get(names), report) for names in (_BOTH, _EMAIL, _PHONE))
    status = key(row.get(_STATUS))
    unsubscribed = bool(
        {key(row.get(_BOTH)), key(row.get(_EMAIL)), status} & _WITHDRAWN
        or (not is_placeholder(row.get(_WITHDRAWAL)) and yes_or_no(row.get(_WITHDRAWAL)) is not False)
        or row.get("unsubtime")
        or "unsubscribe" in key(row.get("emailsuppressions"))
    )
    if unsubscribed or status in _NOT_GIVEN or row.get("cleantime"):
        email = False
    elif email is None and (status == "subscribed" or (row.get("optintime") and row.get("confirmtime"))):
        email = True  # Mailchimp's record of a sign-up that was completed.
    if unsubscribed and both:
        both = None
    if yes_or_no(row.get(columns("consent", "no_contact"))):
        phone = False
    return Consent(both if email is None else email, both if phone is None else phone, unsubscribed)


def _answer(row: Row, cell: str, report: ReadingLog) -> bool | None:
    word = key(cell)
    if word in _GIVEN | _WITHDRAWN | _NOT_GIVEN:
        return word in _GIVEN
    answer = yes_or_no(cell)
    if answer is None and not is_placeholder(cell):
        report.warn(row.number, f"The consent {quoted(cell)} is neither yes nor no, so it counts as not given.")
    return answer
