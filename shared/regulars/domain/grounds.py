"""Digests of the words and products that a reply rests on, by which one that waits is seen to be out of date."""

import json
from collections.abc import Callable, Collection, Iterable

from regulars.domain.base import digest
from regulars.domain.business import Business, Detail
from regulars.domain.catalog import Catalog
from regulars.domain.products import Product


def grounds_of(business: Business, reply: str, details: Iterable[str], *, is_model_written: bool) -> tuple[str, ...]:
    used = [_whole(business.details[code]) for code in details if code in business.details]
    used += [line for line in _printed_lines(business) if business.translated(line) in reply]
    if is_model_written:
        used.append(_about(business))
    if is_model_written and (business.services or business.hours.is_ever_open):
        used.append(_diary(business))
    return tuple(map(_digest, used))


def diary_ground(business: Business) -> str:
    """For a reply that names hours, services, staff or times."""
    return _digest(_diary(business))


def product_grounds(named: Iterable[Product]) -> tuple[str, ...]:
    """For the products that prose speaks of. Each gives the id after its digest."""
    return tuple(dict.fromkeys(map(_product_ground, named)))


def still_stand(grounds: Collection[str], business: Business, catalog: Callable[[], Catalog]) -> bool:
    if not grounds:
        return True
    words = [*map(_whole, business.details.values()), *_printed_lines(business), _about(business), _diary(business)]
    others = set(grounds) - set(map(_digest, words))
    products = (catalog().get(ground.partition(":")[2]) for ground in others if ":" in ground)
    return others <= set(product_grounds(filter(None, products)))


def _product_ground(product: Product) -> str:
    options = [(variant.name, variant.price, variant.in_stock) for variant in product.variants]
    state = (product.name, product.on_sale, product.description, product.ingredients, product.allergens, options)
    return f"{_digest(json.dumps(state, default=str))}:{product.id}"


def _whole(detail: Detail) -> str:
    return "\n".join((detail.title, detail.text, detail.note))


def _about(business: Business) -> str:
    return "\n".join((business.name, business.about, business.owner, business.reply_to, business.postal_address))


def _diary(business: Business) -> str:
    keys = business.model_dump(mode="json", include={"hours", "services", "staff", "diary"}, exclude_defaults=True)
    return json.dumps(keys, sort_keys=True)


def _printed_lines(business: Business) -> list[str]:
    notes = (route.note for route in business.routes.values())
    lines = (business.booking.link, business.birthday.offer, business.allergens.cross_contact_note, *notes)
    return [line for line in lines if line]


def _digest(words: str) -> str:
    """Short, since every reply stores some."""
    return digest(words)[:6]
