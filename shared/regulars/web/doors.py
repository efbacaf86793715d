"""Whether others may be able to reach a local run, and which of its doors are then open."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from regulars.settings import Settings

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_PROXY_PREFIXES = ("x-forwarded-", "x-original-", "x-envoy-", "cf-", "ngrok-", "tailscale-")
_PROXY_HEADERS = ("forwarded", "via", "cdn-loop", "x-real-ip", "x-client-ip", "true-client-ip", "fly-client-ip")


def is_loopback(url: str) -> bool:
    try:
        return urlsplit(url).hostname in _LOOPBACK
    except ValueError:
        return False


def is_public(settings: Settings) -> bool:
    """A tunnel may leave no trace in a request, so its address in the settings counts as one."""
    return bool(settings.public_url) and not is_loopback(settings.public_url)


def is_proxied(header_names: Iterable[str]) -> bool:
    return any(name in _PROXY_HEADERS or name.startswith(_PROXY_PREFIXES) for name in header_names)


def described(settings: Settings) -> list[str]:
    """A line for each door of a local run."""
    keyless = "open without a key, to this machine only. Set {} before you open a tunnel"
    if is_public(settings):
        keyless = "closed, because PUBLIC_URL is not this machine. Set {}"
    console = "open with DASH_KEY" if settings.dash_key else keyless.format("DASH_KEY")
    if settings.regulars_api_key:
        routes = "open with REGULARS_API_KEY"
    elif settings.dash_key:
        routes = "closed, because DASH_KEY is set and REGULARS_API_KEY is not"
    else:
        routes = keyless.format("REGULARS_API_KEY")
    return [
        f"The console is {console}.",
        f"The JSON routes are {routes}.",
        "Signed platform webhooks, unsubscribe links and /health are open.",
    ]
