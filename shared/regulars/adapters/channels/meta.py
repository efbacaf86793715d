"""What Meta's three channels share. It is no channel itself."""

import re

from regulars.adapters.channels.entry import Advised, Connection, MediaHosts
from regulars.ports import Profiles

VERIFY_TOKEN = Advised("meta_verify_token", "Meta cannot verify the webhook's address.")
MEDIA = MediaHosts(
    pattern=re.compile(r"(?:[a-z0-9.-]+\.(?:fbcdn\.net|cdninstagram\.com)|(?:lookaside|cdn)\.fbsbx\.com)/"),
    base_url=lambda settings: settings.meta_base_url,
)


def profiles(connection: Connection) -> Profiles:
    from regulars.adapters.senders.meta_graph import MetaGraph

    return MetaGraph(connection.settings, connection.http, connection.instagram_token)
