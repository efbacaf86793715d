"""Opens the app that a command acts on: the stack that REGULARS_STACK names, or else the local one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3

from regulars.cli.local.runtime import Local
from regulars.cli.stack import aws_errors, stack_settings
from regulars.settings import Target
from regulars.wiring import Wired, load_settings


@contextmanager
def open_app(*, publishes: bool = True, **given: Any) -> Iterator[tuple[Wired, Local | None]]:
    """A local run follows its business folder, unless `publishes` is off. A stack changes only by `regulars push`."""
    if stack := Target.load().regulars_stack:
        with aws_errors():
            session = boto3.Session()
            yield Wired(load_settings(**stack_settings(stack, session), regulars_now=None), session), None
        return
    with Local(load_settings(**given), publishes=publishes) as local:
        yield local.app, local
