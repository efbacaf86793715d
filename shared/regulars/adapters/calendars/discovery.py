"""Finds a CalDAV calendar from its own address, its account's or its server's (RFC 4791 and RFC 6764)."""

from regulars.adapters.calendars.webdav import XMLNS, Account, Resource
from regulars.domain.errors import Refused

_PROPERTIES = f"""<d:propfind {XMLNS}><d:prop>
<d:resourcetype/><d:displayname/><d:current-user-principal/><c:calendar-home-set/><c:supported-calendar-component-set/>
</d:prop></d:propfind>"""
_HOME = "c:calendar-home-set/d:href"
_PRINCIPAL = "d:current-user-principal/d:href"


def find_calendar(account: Account, name: str, deadline: float) -> str:
    """Its address, ending in a slash. With no name, the account must have just one."""
    found = _entrance(account, deadline)
    if not _holds_events(found):
        members = account.query("PROPFIND", _home(account, found, deadline), _PROPERTIES, 1, deadline)
        found = _chosen(account, [member for member in members if _holds_events(member)], name)
    return found.url.rstrip("/") + "/"


def _entrance(account: Account, deadline: float) -> Resource:
    try:
        return _describe(account, account.url, deadline)
    except Refused:
        # A longer address names one calendar. If that is gone, no other may be read in its place.
        if account.link(account.url, "/").rstrip("/") != account.url.rstrip("/"):
            raise
        return _describe(account, account.link(account.url, "/.well-known/caldav"), deadline)


def _home(account: Account, found: Resource, deadline: float) -> str:
    if not found.text(_HOME) and found.text(_PRINCIPAL):
        found = _describe(account, account.link(found.url, found.text(_PRINCIPAL)), deadline)
    if not found.text(_HOME):
        raise Refused(account.service.name, "there is no CalDAV calendar at the address", cause="account")
    return account.link(found.url, found.text(_HOME))


def _describe(account: Account, url: str, deadline: float) -> Resource:
    for resource in account.query("PROPFIND", url, _PROPERTIES, 0, deadline):
        return resource
    raise Refused(account.service.name, "its answer is not CalDAV")


def _holds_events(resource: Resource) -> bool:
    kinds = {each.get("name") for each in resource.all("c:supported-calendar-component-set/c:comp")}
    return bool(resource.all("d:resourcetype/c:calendar")) and (not kinds or "VEVENT" in kinds)


def _chosen(account: Account, calendars: list[Resource], name: str) -> Resource:
    fitting = [each for each in calendars if not name or each.text("d:displayname").casefold() == name.casefold()]
    if len(fitting) == 1:
        return fitting[0]
    which = " of that name" if name else ""
    reason = f'the account has {len(fitting)} calendars{which}; set "calendar" to the name of one'
    raise Refused(account.service.name, reason, cause="account")
