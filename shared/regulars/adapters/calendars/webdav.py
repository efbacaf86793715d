"""One account on a WebDAV server: its requests, and their XML answers."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit
from xml.etree import ElementTree

from regulars.adapters.calendars.requests import ask, follow, linked
from regulars.adapters.http import HttpResponse, Service
from regulars.domain.errors import Refused, ServiceError

NAMESPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
XMLNS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
_ICLOUD = ".icloud.com"  # It keeps each account on a numbered host.


@dataclass(frozen=True)
class Resource:
    url: str = field(repr=False)
    status: str
    properties: ElementTree.Element
    """Those that the server could give."""

    def text(self, path: str) -> str:
        return self.properties.findtext(path, "", NAMESPACES).strip()

    def all(self, path: str) -> list[ElementTree.Element]:
        return self.properties.findall(path, NAMESPACES)


@dataclass(frozen=True)
class Account:
    service: Service
    url: str = field(repr=False)
    user: str = field(repr=False)
    password: str = field(repr=False)

    def send(self, method: str, url: str, deadline: float, **parts: Any) -> HttpResponse:
        return self._follow(method, url, deadline, **parts)[1]

    def query(self, method: str, url: str, body: str, depth: int, deadline: float) -> list[Resource]:
        headers = {"Depth": str(depth), "Content-Type": "application/xml; charset=utf-8"}
        url, response = self._follow(method, url, deadline, headers=headers, content=body.encode())
        if response.status != 207:
            raise self.fault(response)
        return [self._resource(url, each) for each in self._parse(response.content).findall("d:response", NAMESPACES)]

    def link(self, base: str, href: str) -> str:
        return linked(self.service.name, base, href, self._may_have_password)

    def fault(self, response: HttpResponse) -> ServiceError:
        if response.status in (401, 403):
            return response.account_fault("", "the user or password was refused, or may not do this")
        if response.ok or response.status in (404, 405):
            return Refused(self.service.name, response.reason(meaning="there is no CalDAV calendar at the address"))
        return response.fault()

    def _follow(self, method: str, url: str, deadline: float, **parts: Any) -> tuple[str, HttpResponse]:
        def send(to: str) -> HttpResponse:
            return ask(self.service, method, to, deadline, auth=(self.user, self.password), **parts)

        return follow(send, url, self._may_have_password)

    def _may_have_password(self, url: str) -> bool:
        given, other = urlsplit(self.url), urlsplit(url)
        hosts = (given.hostname or "", other.hostname or "")
        is_same = hosts[0] == hosts[1] or all(host.endswith(_ICLOUD) for host in hosts)
        return is_same and other.scheme in ("https", given.scheme)

    def _parse(self, content: bytes) -> ElementTree.Element:
        try:
            root = ElementTree.fromstring(content, ElementTree.XMLParser(target=_NoDoctype()))
        except (ElementTree.ParseError, ValueError, LookupError):
            root = None
        if root is None or root.tag != "{DAV:}multistatus":
            raise Refused(self.service.name, "its answer is not CalDAV")
        return root

    def _resource(self, base: str, response: ElementTree.Element) -> Resource:
        properties = ElementTree.Element("found")
        for group in response.findall("d:propstat", NAMESPACES):
            if " 200" in group.findtext("d:status", "", NAMESPACES):
                properties.extend(group.findall("d:prop/*", NAMESPACES))
        url = self.link(base, response.findtext("d:href", "", NAMESPACES))
        return Resource(url, response.findtext("d:status", "", NAMESPACES), properties)


class _NoDoctype(ElementTree.TreeBuilder):
    """Entities can make a small answer enormous, and WebDAV needs none."""

    def doctype(self, *_: object) -> None:
        raise ValueError("a document type")
