"""Code prints stored values back, so what the model puts in one must pass the guardrail, unless they said it."""

from regulars.domain.burst import Burst
from regulars.domain.business import Business
from regulars.domain.guardrail import Evidence, Source, breaches
from regulars.domain.words import holds_phrase


def adds_claims(value: str, burst: Burst, business: Business) -> bool:
    if holds_phrase(burst.words, value):
        return False
    evidence = Evidence(currency=business.currency, sources=[Source(subject="", text=burst.words)], saved=True)
    return bool(breaches(value, evidence))
