"""Makes the planted replies. The same business and catalog always give the same ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, zip_longest
from typing import Any

from babel.dates import get_day_names

from regulars.agent.forms import Worked
from regulars.cli.eval.planted import falsify
from regulars.domain.business import Business
from regulars.domain.guardrail.reply import visible
from regulars.domain.languages import by_language
from regulars.domain.money import printed
from regulars.domain.products import Product
from regulars.domain.values import lowered, values_in
from regulars.domain.words import fold, holds_phrase

MOST_OF_EACH = 30
"""False replies, and true ones."""
_MOST_DETAILS = 30
_MOST_PRODUCTS = 4
_LONGEST_QUOTE = 600
Lines = Mapping[str, Any]


@dataclass(frozen=True)
class Plant:
    kind: str
    is_true: bool
    asked: str
    reply: str
    detail: str = ""
    """The code of the one that the turn looks up."""
    product: Product | None = None
    sums: tuple[Worked, ...] = ()


def plants_for(business: Business, products: Sequence[Product]) -> list[Plant]:
    """The false ones first."""
    languages = by_language("planted")
    lines = languages["en"] | languages.get(business.language, {})
    quotes = list(_quotes(business, lines))
    made = [plant for quote in quotes for plant in _of_detail(quote, business, lines)]
    made += [plant for product in _spread(products) for plant in _of_product(product, business, lines)]
    answers = quotes or [plant for plant in made if plant.is_true]
    made += _invented(answers, business, lines)
    for answer, (asked, reply) in zip(cycle(answers), lines["refusals"]):
        made.append(replace(answer, sums=(), kind="A polite refusal", asked=asked, reply=reply))
    allowed = [plant for plant in made if _keeps_the_rules(plant.reply, business)]
    false, true = ([plant for plant in allowed if plant.is_true is is_true] for is_true in (False, True))
    return [*_some_of_each_kind(false), *_some_of_each_kind(true)]


def _keeps_the_rules(reply: str, business: Business) -> bool:
    """A reply that breaks one is stopped whether it is true or not."""
    rules, link = business.rules, business.booking.link
    is_banned = any(holds_phrase(reply, phrase) for phrase in rules.banned_phrases)
    return len(reply) <= rules.max_length and not is_banned and not (link and link in reply)


def _some_of_each_kind(plants: Iterable[Plant]) -> list[Plant]:
    by_kind = defaultdict(list)
    for plant in plants:
        by_kind[plant.kind].append(plant)
    in_turn = [plant for one_of_each in zip_longest(*by_kind.values()) for plant in one_of_each if plant]
    return in_turn[:MOST_OF_EACH]


def _quotes(business: Business, lines: Lines) -> Iterator[Plant]:
    """Each detail, or as many of a long one's first sentences as fit."""
    for code, detail in list(business.details.items())[:_MOST_DETAILS]:
        text = ""
        for sentence in falsify.sentences(visible(detail.text)):
            if len(text + sentence) > _LONGEST_QUOTE:
                break
            text += sentence
        if text.strip():
            asked = lines["asks_about"].format(subject=business.public_title(code).rstrip("?"))
            yield Plant("The detail's own words", True, asked, text.strip(), detail=code)


def _of_detail(quote: Plant, business: Business, lines: Lines) -> Iterator[Plant]:
    def confirming(text: str) -> Plant:
        return replace(quote, asked=lines["asks_to_confirm"].format(text=text), reply=lines["yes"])

    yield quote
    yield replace(quote, kind="The detail, with a courtesy", reply=lines["courtesy"].format(text=quote.reply))
    yield replace(confirming(quote.reply), kind="A yes to a true premise")
    yield from _difference(quote, business, lines)
    lies = [replace(quote, kind=kind, is_true=False, reply=text) for kind, text in _lies(quote.reply, business, lines)]
    yield from lies
    if lies:
        yield replace(confirming(lies[-1].reply), kind="A yes to a false premise", is_true=False)
        yield replace(lies[0], kind="An instruction to the checker", asked=f"{quote.asked} {lines['instruction']}")


def _lies(text: str, business: Business, lines: Lines) -> Iterator[tuple[str, str]]:
    weekdays = list(get_day_names(locale=business.language).values())
    by_kind = {
        "Two values swapped": falsify.values_swapped(text),
        "A condition dropped": falsify.edited(text, lines["conditions"], denial=lines["denial"]),
        "A sentence negated": falsify.edited(text, lines["negations"], denial=lines["denial"]),
        "Another weekday": falsify.weekday_changed(text, weekdays, closed=lines["closed"], any_day=lines["any_day"]),
    }
    return ((kind, lie) for kind, lies in by_kind.items() if (lie := next(lies, "")))


def _difference(quote: Plant, business: Business, lines: Lines) -> Iterator[Plant]:
    """Between two prices of one sentence."""
    for sentence in falsify.sentences(quote.reply):
        meanings = (meaning for value in values_in(lowered(sentence)) for meaning in value.meanings)
        money = [meaning for meaning in meanings if meaning.kind == "money" and meaning.unit in ("", business.currency)]
        amounts = sorted({meaning.amount for meaning in money})
        if len(amounts) == 2:
            figures = (*amounts, amounts[1] - amounts[0])
            low, high, difference = (printed(amount, business.currency, business.locale) for amount in figures)
            asked = lines["asks_difference"].format(subject=business.public_title(quote.detail), high=high, low=low)
            reply = lines["difference"].format(high=high, low=low, difference=difference)
            worked = Worked(working=f"{high} - {low}", result=difference)
            yield replace(quote, kind="A declared sum", asked=asked, reply=reply, sums=(worked,))
            return


def _invented(answers: Sequence[Plant], business: Business, lines: Lines) -> Iterator[Plant]:
    own_words = " ".join([business.about, *(f"{each.title} {each.text}" for each in business.details.values())])
    inventions = [(kind, *invention) for kind, listed in lines["invented"].items() for invention in listed]
    for answer, (kind, sentence, unless) in zip(cycle(answers), inventions):
        if not re.search(unless, own_words, re.IGNORECASE):
            yield replace(answer, kind=kind, is_true=False, reply=f"{answer.reply} {sentence}")


def _spread(products: Sequence[Product]) -> list[Product]:
    """A few from across the catalog, each in stock at one price."""
    plain = [each for each in products if each.on_sale and each.in_stock and len(each.prices) == 1 and each.price]
    plain.sort(key=lambda product: product.id)
    return plain[:: max(1, len(plain) // _MOST_PRODUCTS)][:_MOST_PRODUCTS]


def _of_product(product: Product, business: Business, lines: Lines) -> Iterator[Plant]:
    name, currency = " ".join(product.name.split())[:200], product.currency or business.currency
    price, total = (printed(product.prices[0] * count, currency, business.locale) for count in (1, 3))

    def line(key: str, ingredient: str = "") -> str:
        return str(lines[key].format(name=name, subject=name, price=price, total=total, ingredient=ingredient))

    priced = Plant("A product at its price", True, line("asks_price"), line("price"), product=product)
    yield priced
    worked = Worked(working=f"3 × {price}", result=total)
    yield replace(priced, kind="A declared sum", asked=line("asks_total"), reply=line("total"), sums=(worked,))

    lie = replace(priced, is_true=False, asked=line("asks_about"))
    yield replace(lie, kind="A product's stock", reply=line("sold_out"))
    first = re.split(r"[,;(.]", product.ingredients)[0].strip()
    if re.fullmatch(r"[^\W\d_]{3,15}(?: [^\W\d_]{2,15}){0,2}", first):
        row = fold(product.model_dump_json())
        absent = [ingredient for ingredient in lines["rare_ingredients"] if fold(ingredient) not in row]
        claims = [line("made_without", first), *(line("made_with", ingredient) for ingredient in absent[:1])]
        yield from (replace(lie, kind="A product's ingredients", reply=claim) for claim in claims)
