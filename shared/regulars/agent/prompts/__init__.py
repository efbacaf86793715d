"""Prompts are Jinja2 files with a `system` block, the same on every turn, and a `user` block."""

import json
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from regulars.ports import Image, Prompt

_templates = Environment(
    loader=PackageLoader("regulars.agent", "prompts"), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
# Customers' and products' text goes in as a JSON string, so it cannot pass for a line of the prompt.
_templates.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)


def render(purpose: str, *, images: tuple[Image, ...] = (), **inputs: Any) -> Prompt:
    template = _templates.get_template(f"{purpose}.j2")
    context = template.new_context(inputs)
    system, user = ("".join(template.blocks[block](context)).strip() for block in ("system", "user"))
    return Prompt(purpose, system, user, images, inputs)


def render_part(source: str, **inputs: Any) -> str:
    """An action's own part of a prompt."""
    return _compiled(source).render(inputs).strip()


@cache
def _compiled(source: str) -> Template:
    return _templates.from_string(source)
