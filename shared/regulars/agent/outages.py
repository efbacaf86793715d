"""The services that one turn does without, and what went wrong on its way."""

from dataclasses import dataclass, field

from regulars.domain.errors import Refused, ServiceError, Unavailable, UnusableAnswer

MODEL, USER_API = "model", "user API"


@dataclass
class Outages:
    is_last_try: bool = False
    """No retry follows, so a passing fault is treated as a lasting one."""
    down: dict[str, ServiceError] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    """For the receipt."""

    def do_without(self, service: str, error: ServiceError) -> None:
        """Note a fault and go on, unless trying the turn again may well mend it."""
        if isinstance(error, Unavailable) and not self.is_last_try:
            raise error
        self.faults.append(str(error))
        is_about_this_request = isinstance(error, Refused) and error.cause == "request" and service == MODEL
        if not (isinstance(error, UnusableAnswer) or is_about_this_request):
            self.down[service] = error
