"""Everything that is kept about one person, as they may ask for it."""

from typing import Any

from regulars.adapters.store.conversations import Stored
from regulars.app.app import App
from regulars.app.profile import all_facts
from regulars.domain.consent import contacts_of
from regulars.domain.facts import with_facts


def export_person(app: App, stored: Stored) -> dict[str, Any]:
    people, key, conversation = app.store.people, stored.key, stored.conversation
    known, facts = people.known(key), all_facts(app, key)
    consents = app.store.consents.of(contacts_of(conversation.ids, known.profiles))
    return {
        "format": 1,
        "id": conversation.id,
        "conversation": conversation,
        "profiles": known.profiles,
        "consent": {name: consent for name, consent in consents.items() if consent.model_fields_set},
        "facts": [fact.model_dump() | {"text": fact.text, "active": fact.active} for fact in facts],
        "records": people.records(key),
        "interactions": people.all_messages(key),
        "turns": with_facts(people.all_turns(key), facts),
        "greetings": people.greetings(key),
        "flags": app.store.flags.of(key),
        "raw_events": people.events(key),
        "threads": {thread: app.agent.state_at(checkpoint) for thread, checkpoint in conversation.checkpoints.items()},
    }
