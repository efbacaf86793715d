"""An outside service that acts once on each idempotency key, as the service of any effect must."""

from regulars.domain.errors import OutcomeUnknown, Unavailable


class KeyedService:
    name = "keyed service"

    def __init__(self, spoilable):
        self._spoilable = spoilable
        self.done = {}
        """By key, what was done."""
        self.errors = []
        """Each is raised by one of the next requests."""

    def do(self, key, what):
        def act():
            if self.errors:
                raise self.errors.pop(0)
            assert self.done.setdefault(key, what) == what, "one key came with two requests"

        self._spoilable(self.name, act, Unavailable(self.name, "busy"), OutcomeUnknown(self.name, "timed out"))
