"""What needs the owner, then everyone else; and search."""

from regulars.adapters.store.lists import Listed, Lists
from regulars.app.owner.search import search
from regulars.web.console.visit import Visit, route
from regulars.web.http import Response


@route("GET", "")
def inbox(visit: Visit) -> Response:
    if words := visit.query.get("q", "").strip():
        return visit.page("search", found=search(visit.app, words, visit.business.country))
    lists, waiting, older = Lists(visit.app.store.table), visit.query.get("waiting", ""), visit.query.get("older", "")
    return visit.page(
        "inbox",
        waiting=Listed() if older else lists.waiting(waiting),
        others=Listed() if waiting else lists.talking(older),
    )
