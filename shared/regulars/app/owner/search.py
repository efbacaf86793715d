"""Finds a customer from whatever the owner remembers of them."""

from regulars.adapters.channels.table import CHATS
from regulars.adapters.store.conversations import Stored
from regulars.adapters.store.lists import Lists
from regulars.app.app import App
from regulars.app.delivery.outbox import SYSTEM
from regulars.domain.consent import contact
from regulars.domain.errors import BadInput
from regulars.domain.phones import e164, id_spellings
from regulars.domain.words import fold, words

MOST_FOUND = 50
_RECENT = 100
_LONGEST = 300


def search(app: App, text: str, country: str) -> list[Stored]:
    """By id, email or phone; then by any word of a name; then among the latest conversations, by their last message."""
    if len(text) > _LONGEST:
        raise BadInput(f"Search for at most {_LONGEST} characters.")
    lists, wanted, phone = Lists(app.store.table), words(text), e164(text, country)
    ids = [text, contact("email", text), *(f"{platform}:{text}" for platform in CHATS)]
    if phone:
        ids += [f"sms:{phone}", *(f"{name}:{phone.lstrip('+')}" for name, chat in CHATS.items() if chat.has_user_ids)]
    named_so = app.store.conversations.find_each([spelling for name in ids for spelling in id_spellings(name)])
    found = [each for each in named_so if each.rev and not each.conversation.erasing] + lists.people([text])

    def matches(where: str) -> bool:
        there = words(where)
        return all(any(word.startswith(start) for word in there) for start in wanted)

    if wanted:
        named = [key for key, name in lists.names(fold(text).strip()).items() if matches(name)]
        found += lists.people(named[:MOST_FOUND])
        for recent in (*lists.waiting(limit=_RECENT).found, *lists.talking(limit=_RECENT).found):
            conversation = recent.conversation
            if matches(" ".join([conversation.name, conversation.preview, *conversation.ids])):
                found.append(recent)
    return list({each.key: each for each in found if each.conversation.id != SYSTEM}.values())[:MOST_FOUND]
