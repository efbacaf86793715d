"""What a customer list says about marketing consent. Silence is never a yes."""

from typing import NamedTuple

from regulars.adapters.importers.cells import is_placeholder, key, yes_or_no
from regulars.adapters.importers.reading import ReadingLog, quoted
from regulars.adapters.importers.tables import Row

_BOTH = "marketingconsent consent marketingoptin optin marketing"
_EMAIL = (
    "emailconsent acceptsemailmarketing acceptsmarketing emailmarketingconsent emailsubscriptionstatus "
    "emailmarketingstatus emailoptin emailmarketing subscriptionstatus subscribed newsletter"
)
_PHONE = (
    "phoneconsent smsconsent acceptssmsmarketing smsmarketingconsent smsmarketingstatus smssubscriptionstatus smsoptin"
)
_WITHDRAWAL = "unsubscribed emailunsubscribed optout optedout emailoptout donotemail donotcontact"
COLUMNS = f"{_BOTH} {_EMAIL} {_PHONE} {_WITHDRAWAL}"

_GIVEN = {"subscribed", "optedin", "optin", "consented", "agreed", "accepted", "granted"}
_WITHDRAWN = {"unsubscribed", "unsubscribe", "optedout", "optout", "withdrawn", "revoked", "stop", "complained"}
_NOT_GIVEN = {"notsubscribed", "nonsubscribed", "neversubscribed", "pending", "cleaned", "bounced", "transactional"}


class Consent(NamedTuple):
    email: bool | None
    phone: bool | None
    unsubscribed: bool


def consent_of(row: Row, report: ReadingLog) -> Consent:
    both, email, phone = (_answer(row, row.get(names), report) for names in (_BOTH, _EMAIL, _PHONE))
    status = key(row.get("status"))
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
    if yes_or_no(row.get("donotcontact optout optedout")):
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
