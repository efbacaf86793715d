"""A function's start, without the work that finds nothing."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def cold_start() -> Iterator[None]:
    """What is imported and built here lasts as long as the process, so searching it for garbage is wasted time."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # We have none, and looking reads every package.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
