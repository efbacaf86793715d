"""Stand-ins for every outside platform, which enforce the limits that the real ones document.

    platforms = Platforms()
    settings = Settings(**platforms.settings())
    http = httpx.Client(transport=httpx.MockTransport(platforms.handle))
    path, headers, body = platforms.inbound.message("instagram", "7001", "How much is a wrap?", photo=True)
    platforms.fail("instagram", Error(400, 190))

They import nothing from the product, so that they cannot share its mistakes.
"""

from harness.platforms.inbound import Webhook
from harness.platforms.platforms import Platforms
from harness.platforms.world import NO_CONNECTION, PHOTO, TIMEOUT_AFTER, TIMEOUT_BEFORE, Delivery, Error

__all__ = ["NO_CONNECTION", "PHOTO", "TIMEOUT_AFTER", "TIMEOUT_BEFORE", "Delivery", "Error", "Platforms", "Webhook"]
