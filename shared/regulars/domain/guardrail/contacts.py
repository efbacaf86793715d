"""A link, email address or phone number comes from the business, or is a product's own link."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from regulars.domain.guardrail.evidence import Breach, Evidence
from regulars.domain.guardrail.reply import Reply, visible
from regulars.domain.guardrail.wording import listing
from regulars.domain.values import lowered
from regulars.domain.values.lowering import blanked

_MOST_READ = 20
_UNSPACED = re.compile("[\u3000-\u9fff]")  # Chinese and Japanese put no space around an address.
_REST = r"[^\s<>\"“”\]\[)(]"
# Any ending counts as a domain: a list of known ones would let the next new one through.
_ADDRESS = re.compile(
    r"(?<![\w@])(?<!\w[.+-])(?:(?P<email>[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6})"
    rf"|(?i:[a-z]{{2,12}}://|www\.|(?:javascript|data):(?=\w)){_REST}+"
    rf"|(?:[\w-]{{1,63}}\.){{1,6}}(?:[a-z]{{2,24}}|[A-Z]{{2,6}}|Com|Net|Org)(?!\w)(?:[/?#:]{_REST}+)?"
    rf"|\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?:[/:]{_REST}+)?|(?P<handle>@[A-Za-z][\w.]{{2,30}}))"
)
# Where a host is itself in such letters, its ends cannot be told, so the part at its dot or its start stands for it.
_UNSPACED_HOST = re.compile(r"(?i:(?:://|www\.)(?:[\w.-]{1,200}\.)?\0{1,2}|\0{1,2}\.[a-z]{2,24}(?![a-z]))")
_ONLY_LOOKS_SO = re.compile(r"[\d.:-]+\.?(?:[ap]m|h|Uhr)|(?i:p\.ej|p\.ex|z\.zt)|(?:\d+\.)+\d+[a-z]{1,2}")
_DISGUISED = re.compile(r"\w(?: dot | ?[\[(](?:\.|dot)[\])] ?| \. ?|\。)(?:com|net|org|io|co|shop|example)\b")
_DIGIT_RUN = re.compile(
    r"(?<![\w$€£¥#])(?<!\d[.,:])\+?\(?\d(?:[ ().-]{0,2}\d){6,18}(?![\d:])|(?<=[\u3400-\u9fff])\d{7,15}"
)
_DATES_AND_RANGES = re.compile(
    r"(?:19|20)\d\d[-.]\d\d?[-.]\d\d?(?: \d\d?)?|\d\d?[-.]\d\d?[-.](?:19|20)\d\d(?: \d\d?)?|(?:19"
    r"|20)\d\d ?- ?(?:19|20)\d\d"
    r"|\d{1,4}\.\d\d ?- ?\d{1,4}\.\d\d|\d\d? (?:19|20)\d\d \(?\d\d?"
    r"|\d\d?(?:\.\d\d)?(?: ?- ?\d\d?(?:\.\d\d)?)(?:[ .]{1,2}\d\d?(?:\.\d\d)? ?- ?\d\d?(?:\.\d\d)?)*"
    r"|[\d-]{1,7}(?:\.\d\d)?\)?\.? \([\d.-]{1,6}"
    r"|\d{1,4}(?:\.\d\d)?\)?\. \d{1,4}(?:\.\d\d)?"
)
_LETTERED_NUMBER = re.compile(r"\b1-8\d\d-[a-z-]{7,9}")


class Address(NamedTuple):
    start: int
    end: int
    kind: str
    text: str


def _addresses(text: str) -> Iterator[Address]:
    for match in _ADDRESS.finditer(_UNSPACED.sub(" ", text)):
        written = match[0].rstrip(".,;:!?'’")
        if match["email"] or not _ONLY_LOOKS_SO.fullmatch(written):
            yield Address(match.start(), match.start() + len(written), "email" if match["email"] else "link", written)


def _phone_numbers(text: str) -> list[re.Match[str]]:
    return [match for match in _DIGIT_RUN.finditer(text) if not _DATES_AND_RANGES.fullmatch(match[0])]


def without_contacts(text: str) -> str:
    """Lowered, with links and phone numbers blotted out, since their digits are no amounts or times."""
    rest = blanked(lowered(text), ((address.start, address.end) for address in _addresses(text)))
    return blanked(rest, (match.span() for match in _phone_numbers(rest)))


def _plain(address: str) -> str:
    """Without what does not change where it leads."""
    host, slash, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", address).partition("/")
    return (host.lower() + slash + path).rstrip("/")


def contact_breaches(reply: Reply, evidence: Evidence) -> Iterator[Breach]:
    trusted = visible(evidence.trusted_text)
    addresses = list(_addresses(reply.text))
    rest = blanked(reply.masked, ((address.start, address.end) for address in addresses))
    if addresses:
        yield from _address_breaches(addresses, reply, evidence, trusted)
    for match in _UNSPACED_HOST.finditer(_UNSPACED.sub(lambda found: "\0" if found[0].isalpha() else " ", reply.text)):
        piece = reply.text[match.start() : match.end()]
        if not any(piece in known for known in (trusted, *(product.url for product in evidence.offered))):
            yield _unknown("link", piece, evidence)
    for match in _DISGUISED.finditer(rest):
        yield _unknown("link", reply.text[match.start() : match.end()], evidence)
    yield from _phone_breaches(rest, reply, evidence, lowered(trusted))


def _address_breaches(addresses: list[Address], reply: Reply, evidence: Evidence, trusted: str) -> Iterator[Breach]:
    products = [*evidence.offered, *(product for named in reply.named for product in named.products)]
    own = [product.url for product in products if product.url and not evidence.safety.why_not(product)]
    real = {_plain(known.text) for known in _addresses(" ".join([trusted, *own, *(p.name for p in products)]))}
    real |= {known.partition("/")[0] for known in real}
    theirs = {known.text.lower() for known in _addresses(evidence.customer_text) if known.kind == "email"}
    withheld = [_plain(link) for link in evidence.withheld if link]
    for start, _, kind, written in addresses[:_MOST_READ]:
        if any(re.match(rf"{re.escape(link)}(?:$|[/?#])", _plain(written)) for link in withheld):
            yield Breach("withheld_link", f'"{written[:80]}" may not be sent yet. Answer without the link.')
        elif _plain(written) not in real and not (written.lower() in theirs and is_called_theirs(reply, start)):
            yield _unknown(kind, written, evidence)
    if len(addresses) > _MOST_READ:
        yield Breach("link", f"The reply has {len(addresses)} links. Give only those that were asked for.")


def _phone_breaches(rest: str, reply: Reply, evidence: Evidence, trusted: str) -> Iterator[Breach]:
    spelled = reply.phrases("digits", "(?:{}[ ,-]{0,2}){7}").finditer(rest)
    numbers = [*_phone_numbers(rest), *spelled, *_LETTERED_NUMBER.finditer(rest)]
    for at, match in enumerate(numbers[: _MOST_READ + 1]):
        may_be_theirs = reply.follows("references", match.start()) or is_called_theirs(reply, match.start())
        allowed = f"{trusted}\n{lowered(evidence.customer_text)}" if may_be_theirs else trusted
        if at == _MOST_READ or not _is_known_number(match[0], allowed):
            known = listing("numbers", (known[0] for known in _phone_numbers(trusted)))
            yield Breach("phone", f"{reply.quote(*match.span())} is not a number in the data, {known}.")


def is_called_theirs(reply: Reply, place: int) -> bool:
    """Whether the reply gives this as the customer's own, and not as a way to reach the business."""
    clause = reply.clause_before(place)
    return reply.says("theirs", place) and not reply.phrases("ours").search(clause)


def _unknown(kind: str, written: str, evidence: Evidence) -> Breach:
    withheld = {_plain(link) for link in evidence.withheld}
    known = [one.text for one in _addresses(evidence.trusted_text) if one.kind == kind]
    sendable = listing(f"{kind}s", (address for address in known if _plain(address) not in withheld))
    return Breach(kind, f'"{written[:80]}" is not in the data, {sendable}.')


def _is_known_number(number: str, trusted: str) -> bool:
    if re.search(rf"(?<!\d){re.escape(number)}(?!\d)", trusted):
        return True
    from phonenumbers import MatchType, is_number_match  # Slow to load, and seldom needed.

    def same(known: str) -> bool:
        match = is_number_match(number, known)
        # A short match is one number ending in the other. Only a dialling prefix may have been added.
        added = re.sub(r"\D", "", number).removesuffix(re.sub(r"\D", "", known))
        shorter = len(re.sub(r"\D", "", number)) <= len(re.sub(r"\D", "", known))
        return match > MatchType.SHORT_NSN_MATCH or (match == MatchType.SHORT_NSN_MATCH and (shorter or added in "01"))

    return any(map(same, _DIGIT_RUN.findall(trusted)))
