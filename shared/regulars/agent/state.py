"""What changes as a turn moves through the graph."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypedDict

from langgraph.channels import UntrackedValue

from regulars.agent.briefing import Briefing
from regulars.agent.forms import Writing
from regulars.agent.plan import Plan, Proposal
from regulars.agent.situation import Memories, Person, Reading, Situation
from regulars.domain.base import Value
from regulars.domain.burst import Burst
from regulars.domain.learning import Learning
from regulars.domain.receipts import RefusedDraft


@dataclass(frozen=True)
class Attempt:
    """The model's latest try at the reply."""

    writing: Writing | None
    briefing: Briefing
    refused: tuple[RefusedDraft, ...] = ()
    """The try before, if there was one."""


class Redo(NamedTuple):
    rejected: str = ""
    """The draft that the owner turned down."""
    feedback: str = ""


class State(TypedDict, total=False):
    # The checkpoint holds these two, as plain JSON, so that it opens whatever becomes of our classes.
    short_term: dict[str, Any]
    proposal: dict[str, Any] | None

    person: Annotated[Person, UntrackedValue(object)]
    memories: Annotated[Memories, UntrackedValue(object)]
    burst: Annotated[Burst, UntrackedValue(object)]
    reading: Annotated[Reading, UntrackedValue(object)]
    learning: Annotated[Learning, UntrackedValue(object)]
    situation: Annotated[Situation, UntrackedValue(object)]
    plan: Annotated[Plan, UntrackedValue(object)]
    attempt: Annotated[Attempt, UntrackedValue(object)]
    redo: Annotated[Redo, UntrackedValue(object)]
    outcome: Annotated[Proposal, UntrackedValue(object)]


def stored(value: Value) -> dict[str, Any]:
    return value.model_dump(mode="json", exclude_defaults=True)
