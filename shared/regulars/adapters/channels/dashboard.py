"""Events for an outside dashboard or n8n."""

from regulars.adapters.channels.entry import ChannelEntry, Connection
from regulars.ports import Sender


def _sender(connection: Connection) -> Sender:
    from regulars.adapters.senders.dashboard import Dashboard

    return Dashboard(connection.settings, connection.http)


CHANNEL = ChannelEntry(
    name="dashboard",
    label="Dashboard",
    sender=_sender,
    needs=("dashboard_url", "dashboard_secret"),
    carries_events=True,
)
