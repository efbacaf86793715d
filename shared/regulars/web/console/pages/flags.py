"""Flagged replies, and the better ones."""

from regulars.adapters.store.lists import PAGE
from regulars.app.owner import flagging
from regulars.web.console.visit import Visit, download, redirect, route, url
from regulars.web.http import Response


@route("GET", "/flags")
def flags_page(visit: Visit) -> Response:
    flags, older = visit.app.store.flags.page(visit.query.get("older", ""), PAGE)
    return visit.page("flags", flags=flags, older=older)


@route("GET", "/flags/download")
def download_flags(visit: Visit) -> Response:
    """A page at a time, since a Lambda's answer holds 6 MB."""
    flags, _ = visit.app.store.flags.page(visit.query.get("older", ""), PAGE)
    return download("flagged", flagging.flagged_conversations(visit.app, [key for key, _ in flags]))


@route("GET", "/conversations/{key}/flags/{reply}")
def flag_page(visit: Visit, key: str, reply_id: str) -> Response:
    stored = visit.customer(key)
    flag = flagging.flag_of(visit.app, stored, reply_id)
    is_kept = flag in visit.app.store.flags.of(stored.key)
    return visit.page("flag", key=stored.key, conversation=stored.conversation, flag=flag, is_kept=is_kept)


@route("POST", "/conversations/{key}/flags/{reply}")
def change_flag(visit: Visit, key: str, reply_id: str) -> Response:
    stored = visit.customer(key)
    if visit.choice("action", ("save", "remove")) == "remove":
        flagging.unflag(visit.app, stored, reply_id)
        return redirect(url("/flags", done="removed"))
    written = {name: visit.field(name) for name in ("asked", "better", "note")}
    flagging.flag_reply(visit.app, stored, reply_id, **written)
    return redirect(url(f"/conversations/{stored.key}", done="flagged" if written["better"] else "saved") + "#end")
