"""Flagged replies, and the better ones."""

from regulars.adapters.store.lists import PAGE
from regulars.app.owner import flagging
from regulars.web.console.request import ConsoleRequest, download, redirect, route, url
from regulars.web.http import Response


@route("GET", "/flags")
def flags_page(request: ConsoleRequest) -> Response:
    flags, older = request.app.store.flags.page(request.query.get("older", ""), PAGE)
    return request.page("flags", flags=flags, older=older)


@route("GET", "/flags/download")
def download_flags(request: ConsoleRequest) -> Response:
    """A page at a time, since a Lambda's answer holds 6 MB."""
    flags, _ = request.app.store.flags.page(request.query.get("older", ""), PAGE)
    return download("flagged", flagging.flagged_conversations(request.app, [key for key, _ in flags]))


@route("GET", "/conversations/{key}/flags/{reply}")
def flag_page(request: ConsoleRequest, key: str, reply_id: str) -> Response:
    stored = request.customer(key)
    flag = flagging.flag_of(request.app, stored, reply_id)
    is_kept = flag in request.app.store.flags.of(stored.key)
    return request.page("flag", key=stored.key, conversation=stored.conversation, flag=flag, is_kept=is_kept)


@route("POST", "/conversations/{key}/flags/{reply}")
def change_flag(request: ConsoleRequest, key: str, reply_id: str) -> Response:
    stored = request.customer(key)
    if request.choice("action", ("save", "remove")) == "remove":
        flagging.unflag(request.app, stored, reply_id)
        return redirect(url("/flags", done="removed"))
    written = {name: request.field(name) for name in ("asked", "better", "note")}
    flagging.flag_reply(request.app, stored, reply_id, **written)
    return redirect(url(f"/conversations/{stored.key}", done="flagged" if written["better"] else "saved") + "#end")
