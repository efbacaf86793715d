from datetime import UTC, datetime

import httpx
import pytest

from harness.platforms import Platforms
from regulars.settings import Settings


@pytest.fixture
def platforms():
    return Platforms(lambda: datetime(2027, 3, 5, 12, tzinfo=UTC))


@pytest.fixture
def settings(platforms):
    return Settings(**platforms.settings())


@pytest.fixture
def http(platforms):
    return httpx.Client(transport=httpx.MockTransport(platforms.handle))
