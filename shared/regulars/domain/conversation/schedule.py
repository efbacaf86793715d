"""Which runner holds the conversation, and what it should do next."""

from datetime import datetime, timedelta

from regulars.domain.base import Value
from regulars.domain.conversation.inbox import Inbox
from regulars.domain.conversation.outbox import Outbox
from regulars.domain.effects import Effect
from regulars.domain.jobs import EchoJob, Job

_SKEW = timedelta(seconds=0.5)  # A wake may come a little early by our clock.


class LeaseRecord(Value):
    holder: str
    """Unique to one taking of the lease, so it is also the fence."""
    until: datetime
    wake: str = ""
    """The delivery of which wake took it. If that wake comes again, its runner has failed."""


class Schedule(Outbox, Inbox):
    lease: LeaseRecord | None = None
    look_at: datetime | None = None
    """When the sweeper should wake this. It stands still under a lease, which saves index writes."""

    def is_leased(self, now: datetime, wake: str = "") -> bool:
        return self.lease is not None and now < self.lease.until and not (wake and wake == self.lease.wake)

    def next_work(self, now: datetime) -> Effect | list[Job] | None:
        """What is due, most urgent first: news of the owner's typing, replies, turns, other effects, the dashboard."""
        jobs = [job for job in self._first_jobs() if job.due <= now + _SKEW]
        effects = [effect for effect in self._first_effects() if effect.due <= now + _SKEW]
        if echo := next((job for job in jobs if isinstance(job, EchoJob)), None):
            return [echo]
        if reply := next((effect for effect in effects if effect.lane == "customer"), None):
            return reply
        if jobs:
            return self.burst_of(jobs[0])
        return min(effects, key=lambda effect: effect.lane == "dashboard", default=None)

    def next_due(self) -> datetime | None:
        times = [job.due for job in self._first_jobs()] + [effect.due for effect in self._first_effects()]
        return min(times, default=None)
