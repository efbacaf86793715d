"""Nothing is free or reduced where no source mentions anything of the kind."""

import re
from collections.abc import Iterator

from regulars.domain.guardrail.evidence import Breach, Evidence
from regulars.domain.guardrail.reply import Reply
from regulars.domain.language_patterns import pattern
from regulars.domain.money import plain
from regulars.domain.values import lowered

_NOTHING_TO_PAY = re.compile(r"[£$€] ?0(?:[.,]00)?(?![\d.,]\d|\d)")


def offer_breaches(reply: Reply, evidence: Evidence) -> Iterator[Breach]:
    trusted = lowered(evidence.trusted_text)
    if not (_mentions(trusted, "free", "mentions_free") or _NOTHING_TO_PAY.search(trusted)):
        for match in reply.find("free"):
            if _is_promised(reply, match) and not reply.follows("not_gratis", match.start()):
                yield Breach("discount", f"{reply.quote(*match.span())}: the data calls nothing free. Give its prices.")
    yield from _free_products(reply, trusted)
    if not _mentions(trusted, "deal", "mentions_deal"):
        for match in reply.find("deal"):
            if _is_promised(reply, match):
                yield Breach("discount", f"{reply.quote(*match.span())}: the data has no such offer. Give its prices.")


def _free_products(reply: Reply, trusted: str) -> Iterator[Breach]:
    """ "Free delivery" in a source does not make the tea set free."""
    for named in reply.named:
        product = named.products[0]
        is_called_free = reply.phrases("free", " ?{}(?=[.!]|$)").match(reply.after(named.end))
        is_the_subject = not reply.phrases("on_behalf").search(reply.clause_before(named.start))
        if is_called_free and is_the_subject and product.price and lowered(product.name) not in trusted:
            yield Breach("price", f"{product.name} costs {plain(product.price)}, and is not free.")


def _mentions(trusted: str, *keys: str) -> bool:
    return any(pattern("claims", key).search(trusted) for key in keys)


def _is_promised(reply: Reply, match: re.Match[str]) -> bool:
    """It is not refused, asked about or left to the owner."""
    clause_after = re.split("[,;]", reply.after(match.end()))[0]
    is_refused = reply.is_denied(match.start()) or reply.phrases("denials_after").search(clause_after)
    return not (is_refused or reply.is_hedged(match.start()))
