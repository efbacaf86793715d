"""Changes to the diary, as values that can wait in a held draft. `app/diary/` applies them."""

from typing import Annotated, Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from regulars.domain.base import Value
from regulars.domain.dates import When
from regulars.domain.diary.appointments import BookedItem, Moment
from regulars.domain.diary.days import Block

Note = Annotated[str, Field(max_length=2000)]


class BaseEdit(Value):
    kind: str

    @model_serializer(mode="wrap")
    def _with_kind(self, serialize: SerializerFunctionWrapHandler) -> Any:
        """A stored value leaves defaults out, and the kind is one."""
        return {"kind": self.kind} | serialize(self)


class Book(BaseEdit):
    kind: Literal["book"] = "book"
    id: str
    """From `appointment_id`."""
    items: tuple[BookedItem, ...]
    start: Moment
    staff: str | None = None
    """Unless given, the first who is free."""
    answers: dict[str, Note] = Field(default_factory=dict, max_length=50)
    for_whom: str = ""
    """Empty for the customer themselves."""
    note: Note = ""
    override: bool = False
    """Of every rule but that against an overlap. A customer's counts for nothing."""


class AppointmentEdit(BaseEdit):
    id: str
    version: int | None = None
    """If given, the edit is refused unless the appointment still has it."""


class Move(AppointmentEdit):
    kind: Literal["move"] = "move"
    start: Moment
    staff: str | None = None
    """Unless given, it stays with the same person."""
    override: bool = False


class Cancel(AppointmentEdit):
    kind: Literal["cancel"] = "cancel"


class Mark(AppointmentEdit):
    """Sets whichever of these are given."""

    kind: Literal["mark"] = "mark"
    confirmed: bool | None = None
    no_show: bool | None = None
    late_minutes: int | None = Field(None, ge=0, le=24 * 60)
    note: Note | None = None


class AddBlock(BaseEdit):
    """Appointments that lie in a block stay. A hold is refused unless its time is clear."""

    kind: Literal["add_block"] = "add_block"
    block: Block


class RemoveBlock(BaseEdit):
    kind: Literal["remove_block"] = "remove_block"
    block: Block


class JoinWaitingList(BaseEdit):
    kind: Literal["join_waiting_list"] = "join_waiting_list"
    id: str
    """From `appointment_id`."""
    items: tuple[BookedItem, ...]
    staff: str | None = None
    """Unless given, anyone."""
    when: When = Field(default_factory=When)
    for_whom: str = ""
    """Empty for the customer themselves."""
    replaces: str = ""
    """The id of the appointment that they want to move there."""


class LeaveWaitingList(BaseEdit):
    kind: Literal["leave_waiting_list"] = "leave_waiting_list"
    id: str
    """The entry's."""


class DeclineOffer(BaseEdit):
    """The time goes to the next person, and they keep their place."""

    kind: Literal["decline_offer"] = "decline_offer"
    id: str
    """The offer's, or its entry's."""


Edit = Annotated[
    Book | Move | Cancel | Mark | AddBlock | RemoveBlock | JoinWaitingList | LeaveWaitingList | DeclineOffer,
    Field(discriminator="kind"),
]
