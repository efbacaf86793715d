"""The channel that goes nowhere: the stored interaction is the delivery."""

from regulars.ports import MessagePart


class Console:
    idempotent = True

    def split(self, text: str) -> list[str]:
        return [text]

    def send(self, part: MessagePart) -> str:
        return part.key

    def check(self) -> str:
        return "Messages are stored, and sent nowhere."
