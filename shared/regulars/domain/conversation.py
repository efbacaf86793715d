"""One customer's work: their inbox, outbox and lease, and what the owner must see.

It is a single row, changed only by conditional writes, so each rule here holds under any race.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from regulars.domain.base import Value
from regulars.domain.messages import PLATFORMS, Message, Milestone, turn_parts

BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)
MAX_BURST = 20
MAX_WAITING = 500
MAX_THREADS = 50
MAX_TASKS = 50
_MOST_RESTARTS = 5
_SKEW = timedelta(seconds=0.5)  # A wake may come a little early by our clock.

ReviewAction = Literal["send", "edit", "redo", "hand_off", "cancel"]


class Decision(Value):
    """What to do with one version of a held draft."""

    action: ReviewAction
    turn_id: str
    version: int = 1
    text: str = ""
    by_countdown: bool = False


class Job(Value):
    """One thing in the inbox."""

    id: str
    """For a message, its row's id."""
    kind: Literal["message", "birthday", "review", "echo", "doubt", "nudge", "reread", "index"]
    at: datetime
    due: datetime
    thread: str = ""
    attempts: int = 0
    restarts: int = 0
    """How often a newer message has superseded the reply to it."""
    edits: int = 0
    version: int = 1
    """The version that its draft will have."""
    alone: bool = False
    """Never part of a burst: a STOP or START."""
    not_after: datetime | None = None
    decision: Decision | None = None
    echo: Message | None = None
    about: str = ""
    """A birthday's year, a nudge's channel, or the message of a doubt or a rereading."""
    cause: str = ""
    """Why it is parked."""
    about_turn: str = ""
    """The failed turn that it is parked with."""

    @property
    def in_bursts(self) -> bool:
        return self.kind == "message" and self.thread in PLATFORMS and not self.alone


class Sending(Value):
    """One thing in the outbox."""

    id: str
    channel: str
    lane: Literal["customer", "owner", "dashboard"] = "customer"
    due: datetime
    attempts: int = 0
    started: int | None = None
    """The part that may have been handed to a channel with no idempotency key."""
    insist: bool = False
    """The owner asked for it again, so try even a channel that is known to be down."""


class Held(Value):
    turn_id: str
    reply_id: str
    version: int
    jobs: tuple[Job, ...]


OwnerTaskKind = Literal[
    "held",
    "hand_off",
    "question",
    "call",
    "unanswered",
    "failed_send",
    "unknown_send",
    "failed_turn",
    "erase",
    "export",
]


class OwnerTask(Value):
    """Something that waits for the owner."""

    kind: OwnerTaskKind
    id: str
    """A message's for a send, otherwise a turn's."""
    at: datetime
    text: str = ""


class Pause(Value):
    reason: Literal["hand_off", "owner_replied", "switched_off"]
    until: datetime | None = None
    announced_by: str = ""
    """The one reply that still goes out: the one that tells the customer."""


class LeaseRecord(Value):
    holder: str
    """Unique to one taking of the lease, so it is also the fence."""
    until: datetime
    wake: str = ""
    """The delivery of which wake took it. If that wake comes again, its runner has failed."""


class Conversation(BaseModel):
    model_config = ConfigDict(defer_build=True)

    id: str
    """The customer's id."""
    same_as: str = ""
    """Set when this id is only an alias: the key of the customer that it stands for."""
    aliases: list[str] = Field(default_factory=list)
    shares_address_with: list[str] = Field(default_factory=list)
    """Ids of other customers with the same phone number or email address. Their allergies bind here too."""
    overruled: dict[str, list[str]] = Field(default_factory=dict)
    """By field of the profile, what a customer file said and the owner has set otherwise."""
    absorbing: list[str] = Field(default_factory=list)
    """Keys of linked records whose rows are still to be moved here."""
    erasing: bool = False
    name: str = ""

    inbox: list[Job] = Field(default_factory=list)
    outbox: list[Sending] = Field(default_factory=list)
    parked: list[Job] = Field(default_factory=list)
    lease: LeaseRecord | None = None
    look_at: datetime | None = None
    """When the sweeper should wake this. It stands still under a lease, which saves index writes."""

    checkpoints: dict[str, str] = Field(default_factory=dict)
    held: dict[str, Held] = Field(default_factory=dict)
    needs: list[OwnerTask] = Field(default_factory=list)
    pause: Pause | None = None
    marks: dict[Milestone, datetime] = Field(default_factory=dict)
    heard: dict[str, datetime] = Field(default_factory=dict)
    """By channel, when the customer last wrote: the start of the 24-hour window."""
    met: list[str] = Field(default_factory=list)
    """Channels on which the platform has been asked for the customer's name and history."""
    last_at: datetime | None = None
    preview: str = ""
    sealed_until: datetime | None = None
    """Messages up to here are in the recall index."""
    minute: tuple[int, int] = (0, 0)
    """Which minute, and how many messages came in it."""
    spent: tuple[date, Decimal] | None = None

    @property
    def ids(self) -> list[str]:
        return [self.id, *self.aliases]

    def is_paused(self, now: datetime) -> bool:
        return self.pause is not None and (self.pause.until is None or now < self.pause.until)

    def is_leased(self, now: datetime, wake: str = "") -> bool:
        return self.lease is not None and now < self.lease.until and not (wake and wake == self.lease.wake)

    def spent_on(self, day: date) -> Decimal:
        return self.spent[1] if self.spent and self.spent[0] == day else Decimal(0)

    def open_index(self) -> None:
        """Note that the recall index has something in it."""
        self.sealed_until = self.sealed_until or BEGINNING

    def unindexed(self, messages: Iterable[Message]) -> Iterator[Message]:
        since = self.sealed_until or BEGINNING
        return (message for message in messages if message.at > since and message.trigger != "import")

    def seal_before(self, message: Message) -> None:
        """Just short of it, since others may share its time."""
        self.sealed_until = message.at - timedelta(microseconds=1)

    def index_from(self, message: Message) -> None:
        """Have this indexed, even if it was delivered so late that later ones already are."""
        if self.sealed_until and message.at <= self.sealed_until:
            self.seal_before(message)

    def count_message(self, now: datetime) -> int:
        minute = int(now.timestamp() // 60)
        self.minute = (minute, self.minute[1] + 1 if self.minute[0] == minute else 1)
        return self.minute[1]

    def show(self, message: Message) -> None:
        """Keep what the owner's list of conversations shows. Our reply leaves the conversation where it is in it."""
        if not (self.last_at and message.direction == "out" and message.trigger in ("message", "consent")):
            self.last_at = message.stored_at
        self.preview = (message.text or "(attachment)")[:80]

    def forget_before(self, moment: datetime) -> None:
        """This row has no TTL, so what it holds of messages that are past retention is taken out of it."""
        self.needs = [need for need in self.needs if need.at >= moment]
        self.parked = [job for job in self.parked if job.at >= moment]
        if self.last_at and self.last_at < moment:
            self.last_at, self.preview, self.held = None, "", {}

    def waiting(self, thread: str) -> list[Job]:
        return [job for job in self.inbox if job.kind == "message" and job.thread == thread]

    def unread(self) -> list[str]:
        """The ids of messages whose allergies may not be saved yet."""
        jobs = (*self.inbox, *self.parked)
        return [job.about or job.id for job in jobs if job.kind in ("message", "reread")]

    def thread_holding(self, decision: Decision) -> str | None:
        """Where that very draft is held, unless a newer message has superseded it."""
        for thread, held in self.held.items():
            is_it = (turn_parts(held.turn_id)[1], held.version) == (turn_parts(decision.turn_id)[1], decision.version)
            if is_it and not self.waiting(thread):
                return thread
        return None

    def absorb(self, other: "Conversation", key: str) -> None:
        """Take on the work of another record of the same person. Its lease ends with it."""
        self.absorbing += [*other.absorbing, key]
        for job in other.inbox:
            self.add(job)
        self.outbox += other.outbox
        self.parked += other.parked
        self.needs += other.needs
        self.met += other.met
        self.overruled = other.overruled | self.overruled
        self.shares_address_with = list(dict.fromkeys((*self.shares_address_with, *other.shares_address_with)))
        self.checkpoints = other.checkpoints | self.checkpoints
        for thread, held in other.held.items():
            if thread in self.held:
                self.inbox += held.jobs
            else:
                self.held[thread], self.checkpoints[thread] = held, other.checkpoints[thread]
        self.marks = other.marks | self.marks
        self.heard |= {channel: max(at, self.heard.get(channel, at)) for channel, at in other.heard.items()}
        self.name, self.pause = self.name or other.name, self.pause or other.pause
        if other.last_at and (not self.last_at or self.last_at < other.last_at):
            self.last_at, self.preview = other.last_at, other.preview
        if self.sealed_until or other.sealed_until:
            self.sealed_until = min(self.sealed_until or BEGINNING, other.sealed_until or BEGINNING)

    def add(self, job: Job) -> None:
        if all(other.id != job.id for other in self.inbox):
            self.inbox.append(job)

    def add_to_burst(self, job: Job, *, quiet: timedelta, longest: timedelta) -> None:
        """Each message restarts the countdown of its whole burst, up to the longest wait."""
        self.add(job)
        burst = [other for other in self.waiting(job.thread) if other.in_bursts]
        due = min(job.at + quiet, burst[0].at + max(longest, quiet))
        self.update(burst, due=due)

    def update(self, jobs: list[Job], **changes: object) -> None:
        ids = {job.id for job in jobs}
        self.inbox = [job.replace(**changes) if job.id in ids else job for job in self.inbox]

    def consume(self, jobs: list[Job]) -> None:
        ids = {job.id for job in jobs}
        self.inbox = [job for job in self.inbox if job.id not in ids]

    def bring_back(self, jobs: list[Job], now: datetime, **changes: object) -> None:
        """Put jobs at the head of the inbox for a fresh try."""
        self.consume(jobs)
        self.inbox[:0] = [job.replace(due=now, attempts=0, cause="", **changes) for job in jobs]

    def burst_of(self, first: Job) -> list[Job]:
        if not first.in_bursts:
            return [job for job in self.inbox if job.id == first.id]
        return [job for job in self.waiting(first.thread) if job.in_bursts][:MAX_BURST]

    def is_superseded(self, jobs: list[Job]) -> bool:
        """Whether a reply written for these jobs is already out of date. A flood cannot put it off for ever."""
        now = {job.id: job.edits for job in self.inbox}
        if any(now.get(job.id) != job.edits for job in jobs):
            return True
        return jobs[0].restarts < _MOST_RESTARTS and len(self.burst_of(jobs[0])) > len(jobs)

    def next_work(self, now: datetime) -> Sending | list[Job] | None:
        """What is due, most urgent first: news of the owner's typing, replies, turns, notices, dashboard events."""
        jobs = [job for job in self._first_jobs() if job.due <= now + _SKEW]
        sends = [send for send in self._first_sends() if send.due <= now + _SKEW]
        if echo := next((job for job in jobs if job.kind == "echo"), None):
            return [echo]
        if reply := next((send for send in sends if send.lane == "customer"), None):
            return reply
        if jobs:
            return self.burst_of(jobs[0])
        return min(sends, key=lambda send: send.lane == "dashboard", default=None)

    def next_due(self) -> datetime | None:
        return min((*(job.due for job in self._first_jobs()), *(s.due for s in self._first_sends())), default=None)

    def _first_jobs(self) -> list[Job]:
        """A thread's messages keep their order, also while the first waits for a retry."""
        firsts: dict[str, Job] = {}
        for job in self.inbox:
            firsts.setdefault(job.thread if job.kind == "message" and not job.alone else job.id, job)
        return list(firsts.values())

    def _first_sends(self) -> list[Sending]:
        """A send that is being retried holds up those behind it. One that waits for the morning does not."""
        firsts, blocked = [], set()
        for send in self.outbox:
            if (send.lane, send.channel) not in blocked:
                firsts.append(send)
            if send.attempts:
                blocked.add((send.lane, send.channel))
        return firsts

    def sending(self, message_id: str) -> Sending | None:
        return next((send for send in self.outbox if send.id == message_id), None)

    def update_sending(self, message_id: str, **changes: object) -> None:
        self.outbox = [send.replace(**changes) if send.id == message_id else send for send in self.outbox]

    def stop_sending(self, message_id: str) -> None:
        self.outbox = [send for send in self.outbox if send.id != message_id]

    def point(self, thread: str, checkpoint_id: str) -> None:
        """Make this the thread's committed checkpoint. The longest unused thread makes room for a new one."""
        self.checkpoints.pop(thread, None)
        self.checkpoints[thread] = checkpoint_id
        idle = [name for name in self.checkpoints if name not in self.held]
        for name in idle[:-MAX_THREADS]:
            del self.checkpoints[name]

    def add_task(self, need: OwnerTask) -> None:
        self.settle(need.id, need.kind)
        self.needs.append(need)
        if len(self.needs) > MAX_TASKS:  # The newer ones of a kind already lead the owner to this conversation.
            kinds = [other.kind for other in self.needs]
            del self.needs[kinds.index(max(kinds, key=kinds.count))]

    def settle(self, about: str | None, *kinds: str) -> None:
        """Drop the needs of these kinds: about one thing, or with None about any."""
        self.needs = [need for need in self.needs if not (need.kind in kinds and about in (None, need.id))]
