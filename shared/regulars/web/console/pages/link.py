"""Joins two records of one person."""

from regulars.app import identity
from regulars.app.searching import search
from regulars.web.console.visit import Visit, redirect, route, url
from regulars.web.http import Response


@route("GET", "/customers/{key}/link")
def link_page(visit: Visit, key: str) -> Response:
    stored = visit.customer(key)
    words = visit.query.get("q", stored.conversation.name).strip()
    found = search(visit.app, words, visit.business.country) if words else []
    others = [other for other in found if other.key != stored.key]
    return visit.page("link", key=stored.key, conversation=stored.conversation, words=words, found=others)


@route("POST", "/customers/{key}/link")
def link(visit: Visit, key: str) -> Response:
    linked = identity.link(visit.app, visit.customer(key), visit.customer(visit.field("other")).conversation.id)
    return redirect(url(f"/customers/{linked.key}", done="linked"))
