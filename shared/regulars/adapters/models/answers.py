"""From what a model wrote to a validated answer."""

import json
import re
from typing import Any

from pydantic import ValidationError

from regulars.adapters.payload import storable
from regulars.ports import Answer

_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FAULTS_SHOWN = 5


class Flawed(Exception):
    """`summary` is safe to log. `details` are for the model alone, since they can quote what it wrote."""

    def __init__(self, summary: str, details: str = "") -> None:
        super().__init__(summary)
        self.summary = summary
        self.details = details


def read_answer(text: str, returns: type[Answer]) -> Answer:
    """The first JSON object counts, so a code fence or a remark around it does no harm."""
    text = _THOUGHTS.sub("", text)
    if not text.strip():
        raise Flawed("was blank")
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
        answer = returns.model_validate(_cleaned(found))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:_FAULTS_SHOWN])
        raise Flawed("did not fit the schema", "; ".join(faults)) from None
    except (ValueError, RecursionError):
        raise Flawed("was not a JSON object") from None
    # Fields have defaults, so any object at all would otherwise pass for "nothing to report".
    if not answer.model_fields_set:
        raise Flawed("had none of the schema's fields")
    return answer


def _cleaned(value: Any) -> Any:
    """Storable, and without nulls: a model that is not held to the schema writes null for "the default"."""
    if isinstance(value, dict):
        return {storable(key): _cleaned(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_cleaned(item) for item in value if item is not None]
    return storable(value) if isinstance(value, str) else value
