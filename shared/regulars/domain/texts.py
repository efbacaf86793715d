"""Every sentence that code says to a customer. A business can reword any of them under `[texts]`."""

from string import Formatter
from typing import Self

from pydantic import ConfigDict, model_validator

from regulars.domain.base import Value


def blanks(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


class Texts(Value):
    model_config = ConfigDict(extra="forbid")

    hello: str = "Thanks for your message! How can we help?"
    closing: str = "Thank you! Write any time."
    apology: str = "Sorry, I can't give you a proper answer just now."
    passed_on: str = "I've passed your message on to {owner}."
    cannot_open: str = "Sorry, I can't open that here. Could you tell me in words what you need?"

    birthday: str = "Happy birthday, {name}! Best wishes from all of us at {business}."
    birthday_no_name: str = "Happy birthday! Best wishes from all of us at {business}."
    birthday_subject: str = "Happy birthday from {business}"
    unsubscribe: str = "Unsubscribe"
    how_to_stop: str = "Reply STOP to opt out."
    stopped: str = "You won't get any more messages from {business}. Reply START to undo this."
    started: str = "Welcome back! You'll hear from {business} again."
    offers_stopped: str = "You won't get any more offers or greetings from {business}."
    erasure_requested: str = "I've asked {owner} to delete your data."
    export_requested: str = "I've asked {owner} to send you a copy of your data."

    suggestions: str = "Here is what I'd suggest:"
    product: str = "• {name}: {price}"
    product_from: str = "• {name}: from {price}"
    nothing_fits: str = "Sorry, we have nothing that fits at the moment."
    nothing_suits: str = "Sorry, I can find nothing like that which suits the allergy or diet that I have noted."
    asked_for_gone: str = "The one you asked about isn't available at the moment."
    asked_for_unsafe: str = "We do have {name}, but I've left it out, because I can't rule out {allergens} in it."
    asked_for_contains: str = "We do have {name}, but I've left it out, because it contains {allergens}."
    asked_for_off_diet: str = "We do have {name}, but I've left it out, because it lists {ingredient} (diet: {diet})."
    asked_for_unknown: str = "We do have {name}, but I've left it out, because I can't tell whether it suits."
    is_it_for_you: str = "If it's just for you, I can offer it all the same. Is it?"
    take_care: str = "Take care not to share it ({who}): {why}"
    some_unknown: str = "We have no allergen information for some items, so I've left those out."
    some_ingredients_unknown: str = "We have no ingredient information for some items, so I've left those out."

    allergy_saved: str = "I've noted the allergy to {allergens}, and will leave out anything that lists it."
    their_allergy_saved: str = (
        "I've noted the allergy to {allergens} ({who}), and will leave out anything that lists it."
    )
    allergy_unclear: str = "So that I can take it into account: what exactly is the allergy to?"
    confirm_allergy: str = 'Have I understood rightly? If it is not an allergy, reply "no" and I will remove it.'
    confirm_lift: str = (
        'To be sure: should I remove {allergens} from the allergies I have noted? Reply "yes" to confirm.'
    )
    lifted: str = "I've removed {allergens} from the allergies I have noted."
    kept: str = "All right, I'm keeping it."
    contains: str = "{name} contains {allergens}."
    may_contain: str = "{name} may contain {allergens}."
    not_listed: str = "Our information for {name} does not list {allergens}."
    allergens_unknown: str = "We have no allergen information for {name}, so I can't say."

    diet_saved: str = "I've noted your diet ({diets}), and will leave out anything that doesn't fit it."
    their_diet_saved: str = "I've noted their diet ({who}: {diets}), and will leave out anything that doesn't fit it."
    diet_lifted: str = "I've removed the diet that I had noted ({diets})."
    their_diet_lifted: str = "I've removed their diet ({who}: {diets})."
    off_diet: str = "{name} lists {ingredient}, which doesn't fit that diet ({diet})."
    maybe_off_diet: str = "{name} lists {ingredient}, which may not fit that diet ({diet})."
    labelled: str = "We label {name} as {diet}."
    not_labelled: str = "We don't label {name} as {diet}, so I can't promise that. It lists: {ingredients}."
    ingredients_unknown: str = "We have no ingredient information for {name}, so I can't say."

    no_answer: str = "I don't have that information."
    offer_to_ask: str = "Would you like me to ask {owner}?"
    asked_owner: str = "I've asked {owner}, who will get back to you here."
    not_asking: str = "No problem. Is there anything else I can help with?"
    handed_off: str = "I've passed this on to {owner}, who will get back to you personally."
    call_requested: str = "I've told {owner} that you'd like a call."

    order: str = "Order {id}: {status}."
    no_orders: str = "I can't find an order of yours."
    ask_service: str = "Which service would you like? I'll give you the price first."
    offer_booking: str = "Shall I send you the booking link?"
    booking_link: str = "You can book here: {link}"
    link_sent_before: str = "You can book with the link I sent earlier. Just ask if you'd like it again."

    remembered: str = "Noted: {things}."
    forgotten: str = "Forgotten: {things}."
    not_remembered: str = "I couldn't save that: {why}."
    known: str = "Here is what I know about you:"
    nothing_known: str = "I don't know anything about you yet."

    record_saved: str = "Saved to your {kind}:"
    record_updated: str = "Updated in your {kind}:"
    confirm_delete: str = 'Delete {title} from your {kind}? Reply "yes" to confirm.'
    record_deleted: str = "Deleted from your {kind}: {title}."
    record_failed: str = "I couldn't do that, and saved nothing: {why}."
    record_not_found: str = "I can't find that among your records."
    record_which: str = "Which one do you mean?"
    record_list: str = "Your {kind} ({count}):"
    record_none: str = "There is nothing like that in your {kind}."
    record_total: str = "Total for {period}: {total} ({count} in all)."
    reminder: str = "Reminder: {title} is due."
    draft: str = "Draft for your {kind}, not saved yet:"
    draft_missing: str = "What is the {fields}?"
    draft_confirm: str = 'Reply "save", tell me what to change, or say "{cancel}".'
    draft_queued: str = "({count} more after this one.)"
    field_left_out: str = "I left out the {field}: {why}."
    draft_discarded: str = "Draft discarded. Nothing was saved."
    draft_expired: str = "Your earlier draft expired, and was not saved."
    draft_first: str = "there is an open draft to save or discard first"
    draft_stale: str = "This changed since you opened it, so I haven't saved. Here it is with your changes on top."
    no_draft: str = "There is no open draft."

    @model_validator(mode="after")
    def _blanks_are_known(self) -> Self:
        for name in self.model_fields_set:
            allowed = blanks(type(self).model_fields[name].default) | {"business", "owner"}
            if unknown := blanks(getattr(self, name)) - allowed:
                known = ", ".join(f"{{{blank}}}" for blank in sorted(allowed))
                raise ValueError(f"{name} has the blank {{{min(unknown)}}}, but can only use {known}")
        return self
