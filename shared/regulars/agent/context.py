"""What one run of the graph is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from regulars.adapters.store.conversations import Tenure
from regulars.adapters.store.store import Store
from regulars.agent.services import Services
from regulars.domain.business import INSTRUCTIONS, Business, RecordKind, Route
from regulars.domain.catalog import Catalog
from regulars.domain.conversation import Conversation
from regulars.domain.errors import Refused, ServiceError, Unavailable, UnusableAnswer
from regulars.domain.messages import Message
from regulars.domain.shop import Shop
from regulars.domain.usage import Meter
from regulars.ports import Answer, Prompt

MODEL, USER_API = "model", "user API"
_LONGEST_BURST = 8000


@dataclass
class Context:
    services: Services
    tenure: Tenure
    shop: Shop
    business: Business
    now: datetime
    meter: Meter
    thread: str
    reply_id: str
    messages: list[Message]
    """The burst to answer. A birthday has none."""
    recent: Sequence[Message]
    waiting: Sequence[Message] = ()
    """Received, but not for this turn. An allergy in them binds it all the same."""
    silence: str = ""
    """Why the assistant must not answer. Allergies still register."""
    listens: bool = True
    """Whether the model may read the messages. In a hand-off it does, for an allergy, a diet or an opt-out."""
    last_try: bool = False
    """No retry follows, so a passing fault is treated as a lasting one."""
    down: dict[str, ServiceError] = field(default_factory=dict)
    """Services that this turn does without."""
    troubles: list[str] = field(default_factory=list)

    @property
    def store(self) -> Store:
        return self.services.store

    @property
    def conversation(self) -> Conversation:
        return self.tenure.conversation

    @cached_property
    def catalog(self) -> Catalog:
        return self.store.shop.catalog(self.shop)

    @cached_property
    def is_owner(self) -> bool:
        return not set(self.services.settings.owners).isdisjoint(self.conversation.ids)

    @cached_property
    def kinds(self) -> dict[str, RecordKind]:
        skills = self.business.skills_of(owner=self.is_owner)
        return {name: kind for name, kind in self.business.records.items() if name in skills}

    @property
    def keeps_instructions(self) -> bool:
        return INSTRUCTIONS in self.business.skills_of(owner=self.is_owner)

    @cached_property
    def routes(self) -> dict[str, Route]:
        return self.business.open_routes(has_catalog=self.shop.catalog_size > 0, has_records=bool(self.kinds))

    @property
    def said(self) -> str:
        """The customer's own words."""
        return "\n".join(message.text for message in self.messages if message.text)

    @property
    def burst(self) -> str:
        """The burst as one numbered message, with what its attachments show."""
        if len(self.messages) == 1:
            return self.messages[0].in_full
        each = _LONGEST_BURST // max(len(self.messages), 1)
        long = sum(len(message.in_full) for message in self.messages) > _LONGEST_BURST
        return "\n".join(f"{n}. {m.in_full[:each] if long else m.in_full}" for n, m in enumerate(self.messages, 1))

    def ask(self, prompt: Prompt, returns: type[Answer]) -> Answer | None:
        """None when the turn must go on without an answer."""
        if MODEL in self.down:
            return None
        try:
            return self.services.model.ask(prompt, returns=returns, meter=self.meter)
        except ServiceError as error:
            self.do_without(MODEL, error)
            return None

    def do_without(self, service: str, error: ServiceError) -> None:
        """Note a fault and go on, unless trying the turn again may well mend it."""
        if isinstance(error, Unavailable) and not self.last_try:
            raise error
        self.troubles.append(str(error))
        is_about_this_request = isinstance(error, Refused) and error.cause == "request" and service == MODEL
        if not (isinstance(error, UnusableAnswer) or is_about_this_request):
            self.down[service] = error
