"""What changes as a turn moves through the graph."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self, TypedDict
from zoneinfo import ZoneInfo

from langgraph.channels import UntrackedValue

from regulars.agent.forms import Reply, Understanding
from regulars.domain.allergens import Statements
from regulars.domain.answers import Answer
from regulars.domain.base import Value
from regulars.domain.business import Business, ReviewMode
from regulars.domain.candidates import Safety
from regulars.domain.customers import Customer
from regulars.domain.data_requests import DataRequest
from regulars.domain.facts import Fact
from regulars.domain.guardrail import Source
from regulars.domain.learning import Learning
from regulars.domain.messages import Mark, Message, Receipt, Recommendation
from regulars.domain.products import Product
from regulars.domain.records import Record
from regulars.domain.short_term import ShortTerm

Task = Literal["", "reply", "birthday", "close", "price_first", "ask_service", "link", "link_sent"]


class Proposal(Value):
    """How a turn would end. None of it is true until the runner commits it."""

    status: Literal["sent", "handed_off", "ignored"] = "sent"
    route: str
    reason: str = ""
    text: str = ""
    recommendations: tuple[Recommendation, ...] = ()
    avoids: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    need: Literal["", "hand_off", "question", "call", "unanswered"] = ""
    question: str = ""
    data_requests: tuple[DataRequest, ...] = ()
    saved: tuple[Record, ...] = ()
    deleted: tuple[Record, ...] = ()
    timezone: str = ""
    review: ReviewMode = "off"
    short_term: ShortTerm
    receipt: Receipt = Receipt()


@dataclass(frozen=True)
class Person:
    customer: Customer
    zone: ZoneInfo
    facts: list[Fact]
    housemates_bans: tuple[str, ...] = ()


@dataclass(frozen=True)
class Memories:
    short_term: ShortTerm
    history: list[Message]
    facts: list[Fact]
    """Those that matter now: allergies, instructions and the most relevant of the rest."""
    was_heard: bool
    """Whether our last reply reached them, so that a "yes" can be an answer to it."""
    draft_expired: bool


@dataclass(frozen=True)
class Reading:
    """The new message, as the model and code each read it."""

    model: Understanding
    statements: Statements
    bare: Answer | None = None
    failed: bool = False
    for_self: bool = False
    """What they want is for them alone, so someone else's allergy or diet only earns a warning."""
    stops_outreach: bool = False
    data_requests: tuple[DataRequest, ...] = ()


@dataclass(frozen=True)
class Plan:
    """What the reply is to be made of."""

    proposal: Proposal
    task: Task = ""
    """What the model is to write. With none, code says it all."""
    plain: str = ""
    """What code says in the model's place."""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    ask: str = ""
    """A question that the reply must end with."""
    details: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    web: tuple[str, ...] = ()
    candidates: tuple[Product, ...] = ()
    asked_about: str = ""
    """The id of the one product that they named."""
    safety: Safety = field(default_factory=Safety)
    says_why_not: bool = False
    """Code says why what they asked for is left out, so it need not say that nothing fits."""
    lacks_answer: bool = False
    by_code: bool = False
    """The model may choose, but not write, as under strict wording."""

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def proposing(self, **changes: Any) -> Self:
        return self.but(proposal=self.proposal.but(**changes))

    def noting(self, **changes: Any) -> Self:
        return self.proposing(receipt=self.proposal.receipt.but(**changes))

    def remembering(self, **changes: Any) -> Self:
        return self.proposing(short_term=self.proposal.short_term.but(**changes))

    def is_strict(self, business: Business) -> bool:
        return self.by_code or business.wording == "strict"

    def apologising(self, business: Business) -> Self:
        return self.proposing(need="unanswered").adding(business.apology)

    def adding(self, *lines: str) -> Self:
        return self.but(after=(*self.after, *filter(None, lines)))


@dataclass(frozen=True)
class Attempt:
    """The model's latest try at the reply, and what was wrong with the one before."""

    reply: Reply | None
    faults: tuple[str, ...] = ()


class State(TypedDict, total=False):
    # The checkpoint holds these two, as plain JSON, so that it opens whatever becomes of our classes.
    short_term: dict[str, Any]
    proposal: dict[str, Any] | None

    person: Annotated[Person, UntrackedValue(object)]
    memories: Annotated[Memories, UntrackedValue(object)]
    reading: Annotated[Reading, UntrackedValue(object)]
    learning: Annotated[Learning, UntrackedValue(object)]
    plan: Annotated[Plan, UntrackedValue(object)]
    attempt: Annotated[Attempt, UntrackedValue(object)]
    redo: Annotated[tuple[str, str], UntrackedValue(object)]
    """The draft that the owner turned down, and their feedback."""
    outcome: Annotated[Proposal, UntrackedValue(object)]


def stored(value: Value) -> dict[str, Any]:
    return value.model_dump(mode="json", exclude_defaults=True)
