"""A greeting as an email, in text and HTML."""

import re

from jinja2 import Environment, PackageLoader

from regulars.domain.business import Business
from regulars.domain.messages import Message

_templates = Environment(loader=PackageLoader("regulars.adapters.senders", "."), autoescape=True, trim_blocks=True)


def as_email(greeting: Message, business: Business, owner_email: str) -> Message:
    unsubscribe = business.say(business.texts.unsubscribe)
    sender = ", ".join(filter(None, (business.name, business.postal_address)))
    subject = business.say(business.texts.birthday_subject)
    # Each line, with the product link that code put under it.
    paragraphs = [
        re.findall(r"(.+)(?:\n  (https?://\S+)$)?", part, re.MULTILINE) for part in greeting.text.split("\n\n")
    ]
    html = _templates.get_template("greeting_email.html").render(
        business=business,
        subject=subject,
        paragraphs=paragraphs,
        sender=sender,
        unsubscribe=unsubscribe,
        unsubscribe_url=greeting.unsubscribe_url,
    )
    text = f"{greeting.text}\n\n{sender}\n{unsubscribe}: {greeting.unsubscribe_url}"
    return greeting.replace(subject=subject, text=text, html=html, reply_to=business.reply_to or owner_email)
