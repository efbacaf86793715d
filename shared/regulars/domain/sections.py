"""What every part of a business folder is made of."""

from typing import Annotated

from pydantic import ConfigDict, StringConstraints

from regulars.domain.base import Value

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Link = Annotated[str, StringConstraints(pattern=r"^(https?://\S+)?$")]


class Section(Value):
    model_config = ConfigDict(extra="forbid")
