"""What the assistant may say: details, products, and when a reply waits for the owner."""

import re
from decimal import Decimal
from typing import get_args

from babel.numbers import get_currency_precision

from regulars.app.business.catalog import change_product
from regulars.app.business.details import change_business, keep_detail, remove_detail
from regulars.app.customers.askers import Asker
from regulars.app.owner import kept_answers
from regulars.domain.business import Business, ReviewMode
from regulars.domain.errors import BadInput
from regulars.domain.money import plain
from regulars.domain.words import fold
from regulars.web.console.visit import Visit, redirect, route, url
from regulars.web.http import Response

_PAGE = 25
_OWN_ROUTES = {"birthday": "is sent a birthday greeting", "allergens": "asks what a product contains"}


@route("GET", "/business")
def details_page(visit: Visit) -> Response:
    return visit.page("details")


@route("POST", "/business/details")
def change_detail(visit: Visit) -> Response:
    code = visit.field("code")
    if visit.choice("action", ("save", "remove")) == "remove":
        remove_detail(visit.app, code)
        return redirect(url("/business", done="removed"))
    title, text, more = visit.field("title"), visit.field("text"), {n: visit.field(n) for n in ("about", "note")}
    if code in visit.business.details and visit.business.is_kept_answer(code):
        wording = kept_answers.checked(visit.app, Asker(), code, title=title, text=text)
        if not kept_answers.keep(visit.app, wording, confirmation=visit.field("confirmed"), **more):
            to, back = url("/business/details"), url("/business")
            return visit.page("keep", wording=wording, to=to, back=back, more=more, has_replied=False, tab="business")
    else:
        keep_detail(visit.app, code, title=title, text=text, **more)
    return redirect(url("/business", done="saved"))


@route("POST", "/business/basics")
def change_basics(visit: Visit) -> Response:
    change_business(
        visit.app,
        lambda business: {
            **{name: visit.field(name) for name in ("name", "about", "voice")},
            "booking": business.booking.model_dump() | {"link": visit.field("link")},
            "birthday": business.birthday.model_dump() | {"offer": visit.field("offer")},
        },
    )
    return redirect(url("/business", done="saved"))


@route("GET", "/business/products")
def products_page(visit: Visit) -> Response:
    wanted, page = fold(visit.query.get("q", "")[:200]).split(), visit.number("page", 1, 10**6)
    found = list(visit.app.store.shop.catalog(visit.shop))
    if wanted:
        texts = (fold(" ".join([p.name, p.id, p.category, *(v.sku for v in p.variants)])) for p in found)
        found = [product for product, text in zip(found, texts, strict=True) if all(word in text for word in wanted)]
    shown = found[(page - 1) * _PAGE : page * _PAGE]
    return visit.page("products", products=shown, page=page, has_more=page * _PAGE < len(found), plain=plain)


@route("POST", "/business/products")
def change_a_product(visit: Visit) -> Response:
    changes: dict[str, Decimal | int | None]
    action = visit.choice("action", ("save", "sold_out", "in_stock"))
    if action == "save":
        changes = {"price": _price(visit.field("price"), visit.field("currency") or visit.business.currency)}
        if visit.field("stock") != visit.field("stock_was"):  # Or an old page would undo a newer count.
            changes["stock"] = visit.whole("stock") if visit.field("stock") else None
    else:
        changes = {"stock": 0 if action == "sold_out" else None}
    change_product(visit.app, visit.field("product"), variant=visit.field("variant"), **changes)
    return redirect(url("/business/products", q=visit.field("q"), page=visit.field("page"), done="saved"))


@route("GET", "/business/review")
def review_page(visit: Visit) -> Response:
    return visit.page("review", routes=_routes(visit.business), forced=visit.app.settings.review)


@route("POST", "/business/review")
def change_review(visit: Visit) -> Response:
    routes = {name: mode for name in _routes(visit.business) if (mode := visit.field(f"route_{name}"))}
    review = {"mode": visit.choice("mode", get_args(ReviewMode)), "seconds": visit.whole("seconds"), "routes": routes}
    change_business(visit.app, lambda _: {"review": review})
    return redirect(url("/business/review", done="saved"))


def _routes(business: Business) -> dict[str, str]:
    routes = business.all_routes
    replying = {name for name, each in routes.items() if not each.off and each.action != "ignore"}
    shown = {name: each.description for name, each in routes.items() if name in (*replying, *business.review.routes)}
    return shown | _OWN_ROUTES


def _price(text: str, currency: str) -> Decimal:
    """Either decimal mark, as a phone's keypad offers only one. 1,250 could be two amounts, so it is refused."""
    places = max(2, get_currency_precision(currency))
    if not (found := re.fullmatch(rf"[$€£¥₹]? ?([0-9]{{1,9}}(?:[.,][0-9]{{1,{places}}})?) ?[$€£¥₹]?", text)):
        raise BadInput("price: write it like 12.50 or 1250, with no mark between the thousands.")
    return Decimal(found[1].replace(",", "."))
