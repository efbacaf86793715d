"""Why a reply says what it says, as the owner can read it."""

from typing import Literal

from regulars.domain.base import Value
from regulars.domain.money import Price
from regulars.domain.usage import ModelCall


class Recommendation(Value):
    id: str
    name: str
    price: Price


class FactUsed(Value):
    id: str
    text: str
    quote: str


class LeftOut(Value):
    id: str
    name: str
    why: str


class SumShown(Value):
    working: str
    result: str
    """As code worked it out."""
    fault: str = ""


class RefusedDraft(Value):
    text: str
    by: Literal["code", "reader"]
    why: tuple[str, ...]


class Receipt(Value):
    """Why a reply says what it says."""

    facts: tuple[FactUsed, ...] = ()
    learned: tuple[FactUsed, ...] = ()
    refused: tuple[str, ...] = ()
    """What the model proposed to store, and code did not."""
    avoided: tuple[str, ...] = ()
    details: tuple[str, ...] = ()
    candidates: tuple[Recommendation, ...] = ()
    excluded: tuple[LeftOut, ...] = ()
    sums: tuple[SumShown, ...] = ()
    guardrail: tuple[str, ...] = ()
    """Everything that was found wrong with the model's answers."""
    refused_drafts: tuple[RefusedDraft, ...] = ()
    written_by: Literal["code", "model", "rewrite", "owner"] = "code"
    troubles: tuple[str, ...] = ()
    model_calls: tuple[ModelCall, ...] = ()

    @property
    def tokens(self) -> int:
        return sum(call.input_tokens + call.output_tokens for call in self.model_calls)
