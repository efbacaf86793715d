"""A link, email address or phone number comes from the business, or is a product's own link."""

import re
from collections.abc import Iterator

from regulars.domain.candidates.amounts import lowered
from regulars.domain.guardrail.evidence import Breach, Evidence
from regulars.domain.guardrail.reply import Reply, visible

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
_DISGUISED = re.compile(r"\w(?: dot | ?[\[(](?:\.|dot)[\])] ?| \. ?|\。)(?:com|net|org|io|co|shop|example)\b")
_DIGIT_RUN = re.compile(
    r"(?<![\w$€£¥#])(?<!\d[.,:])\+?\(?\d(?:[ ().-]{0,2}\d){6,18}(?![\d:])|(?<=[\u3400-\u9fff])\d{7,15}"
)
_DATES_AND_RANGES = re.compile(
    r"(?:19|20)\d\d[-.]\d\d?[-.]\d\d?(?: \d\d?)?|\d\d?[-.]\d\d?[-.](?:19|20)\d\d(?: \d\d?)?|(?:19"
    r"|20)\d\d ?- ?(?:19|20)\d\d"
    r"|\d{1,4}\.\d\d ?- ?\d{1,4}\.\d\d|\d\d? (?:19|20)\d\d \(?\d\d?"
)
_SPELLED_DIGITS = re.compile(
    r"\b(?:(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]{0,2}){7}|\b1-8\d\d-[a-z-]{7,9}"
)
_REFERENCE = re.compile(
    r"\b(?:order|tracking|reference|invoice|booking|confirmation)(?: number| no\.?| id)?(?: is)?[ :#]{1,3}$"
)


def _addresses(text: str) -> Iterator[tuple[str, str]]:
    for match in _ADDRESS.finditer(_UNSPACED.sub(" ", text)):
        yield "email" if match["email"] else "link", match[0].rstrip(".,;:!?'’")


def _plain(address: str) -> str:
    """Without what does not change where it leads."""
    host, slash, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", address).partition("/")
    return (host.lower() + slash + path).rstrip("/")


def contact_breaches(reply: Reply, evidence: Evidence) -> Iterator[Breach]:
    trusted = visible(evidence.trusted_text)
    rest = reply.masked
    if addresses := list(_addresses(reply.text)):
        products = [*evidence.offered, *(product for named in reply.named for product in named.products)]
        own = [product.url for product in products if product.url and not evidence.safety.why_not(product)]
        real = {_plain(address) for _, address in _addresses(" ".join([trusted, *own, *(p.name for p in products)]))}
        real |= {address.partition("/")[0] for address in real}
        withheld = [_plain(link) for link in evidence.withheld if link]
        for kind, address in addresses:
            rest = rest.replace(lowered(address), " " * len(address))
            if any(re.match(rf"{re.escape(link)}(?:$|[/?#])", _plain(address)) for link in withheld):
                yield Breach("withheld_link", f'"{address[:80]}" may not be sent yet. Leave it out.')
            elif _plain(address) not in real:
                yield Breach(kind, f'"{address[:80]}" is not an address of this business. Leave it out.')
    for match in _UNSPACED_HOST.finditer(_UNSPACED.sub(lambda found: "\0" if found[0].isalpha() else " ", reply.text)):
        piece = reply.text[match.start() : match.end()]
        if not any(piece in known for known in (trusted, *(product.url for product in evidence.offered))):
            yield Breach("link", f'"{piece[:80]}" is not an address of this business. Leave it out.')
    for match in _DISGUISED.finditer(rest):
        yield Breach("link", f"{reply.quote(*match.span())} spells out an address. Leave it out.")
    numbers = [m for m in _DIGIT_RUN.finditer(rest) if not _DATES_AND_RANGES.fullmatch(m[0])]
    for match in [*numbers, *_SPELLED_DIGITS.finditer(rest)]:
        is_theirs = _REFERENCE.search(reply.before(match.start())) and match[0] in evidence.customer_text
        if not is_theirs and not _is_known_number(match[0], lowered(trusted)):
            yield Breach("phone", f"{reply.quote(*match.span())} is not a number of this business. Leave it out.")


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
