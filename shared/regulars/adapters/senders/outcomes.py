"""What an answer proves, on a channel where a second try could reach the person twice."""

from regulars.adapters.http import HttpResponse
from regulars.adapters.senders.error_codes import Meaning
from regulars.domain.errors import OutcomeUnknown, Refused, ServiceError, Unavailable


def send_fault(
    reply: HttpResponse, code: str, meaning: Meaning | None, *, retry_after: float | None = None
) -> ServiceError:
    """For an answer that holds no message id. The code decides where it is known, and otherwise the status."""
    if meaning is None:
        # A gateway's 500, 502 or 504 says nothing of what happened behind it, and nor does a garbled success.
        if reply.ok or (reply.status >= 500 and reply.status != 503):
            return OutcomeUnknown(reply.service, reply.reason(code, "the answer did not say whether it was sent"))
        return reply.fault(code)
    reason = reply.reason(code, meaning.words)
    if meaning.verdict == "passing":
        return Unavailable(reply.service, reason, retry_after=reply.retry_after or retry_after)
    if meaning.verdict == "unknown":
        return OutcomeUnknown(reply.service, reason)
    return Refused(reply.service, reason, cause=meaning.verdict)
