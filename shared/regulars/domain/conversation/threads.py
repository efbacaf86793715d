"""Each thread's committed checkpoint, and its draft that waits for the owner."""

from typing import Annotated, Self

from pydantic import Field

from regulars.domain.base import Value
from regulars.domain.conversation.inbox import Inbox
from regulars.domain.jobs import AnsweredJob, Decision
from regulars.domain.messages import turn_parts

MAX_THREADS = 50


class Held(Value):
    turn_id: str
    reply_id: str
    version: int
    jobs: tuple[Annotated[AnsweredJob, Field(discriminator="kind")], ...]


class Threads(Inbox):
    checkpoints: dict[str, str] = Field(default_factory=dict)
    held: dict[str, Held] = Field(default_factory=dict)

    def thread_holding(self, decision: Decision) -> str | None:
        """Where that very draft is held, unless a newer message has superseded it."""
        for thread, held in self.held.items():
            is_it = (turn_parts(held.turn_id)[1], held.version) == (turn_parts(decision.turn_id)[1], decision.version)
            if is_it and not self.waiting(thread):
                return thread
        return None

    def point(self, thread: str, checkpoint_id: str) -> None:
        """Make this the thread's committed checkpoint. The longest unused thread makes room for a new one."""
        self.checkpoints.pop(thread, None)
        self.checkpoints[thread] = checkpoint_id
        idle = [name for name in self.checkpoints if name not in self.held]
        for name in idle[:-MAX_THREADS]:
            del self.checkpoints[name]

    def _absorb_threads(self, other: Self) -> None:
        self.checkpoints = other.checkpoints | self.checkpoints
        for thread, held in other.held.items():
            if thread in self.held:
                self.inbox += held.jobs
            else:
                self.held[thread], self.checkpoints[thread] = held, other.checkpoints[thread]
