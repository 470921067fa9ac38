"""Cookie gates: firewalls and plug-ins that show no page until their cookie comes back.

Like an engine's spider, sitecomb sends no cookie that a site merely offers: a language cookie
would turn half of the site into redirects. A cookie is kept only when a page that turned the
request away shows with it. Each worker finds that out for itself, and again when it expires.
"""

import asyncio
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from crawler.fetch.cookies import cookies_set_by
from crawler.fetch.messages import Request, Response
from crawler.fetch.pages import jump_target
from crawler.fetch.redirects import RedirectChain
from crawler.fetch.retries import is_failure, redirect_target
from crawler.urls.site import carries, origin_of, target_of

logger = logging.getLogger(__name__)

_MOST_GATES_IN_A_ROW = 3
_LARGEST_STUB = 32 * 1024
_RELOADS = re.compile(
    rb"""http-equiv=["']?refresh|location(?:\.(?:reload|href|replace|assign)|\s*=)""", re.I
)
_PARAMETER_VALUE = re.compile(r"=[^&]*")
_TOKENS = re.compile(rb"[\w+/=%-]+")
_RELOAD = "reload"
"""The detour of a response that sends the client straight back to the same URL."""

# Most redirects are no gate, and finding that out costs a request or two. So the trials that may
# fail are limited for each origin: of one detour, of reloads, of any, and of likely detours.
_MISSES_OF_A_DETOUR = 2
_MISSES_OF_RELOADS = 20
_MISSES = 8
_MISSES_WHEN_LIKELY = 40
_UNTRIED_REMEMBERED = 1000


class _Signature(NamedTuple):
    """Equal for two responses that turn a request away in the same manner."""

    detour: str
    outline: bytes


@dataclass
class _OriginGates:
    cookies: dict[str, str] = field(default_factory=dict)
    """Replaced, never changed, so a request keeps a record of what it carried."""
    entrance: str = ""
    """A URL at which the cookies were given out."""
    detours: set[str] = field(default_factory=set)
    """Those that have proved to be gates."""
    misses: Counter[str] = field(default_factory=Counter)
    untried: set[str] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def is_worth_a_trial(self, detour: str, is_likely: bool) -> bool:
        if detour in self.detours:
            return True
        if detour == _RELOAD:
            return self.misses[detour] < _MISSES_OF_RELOADS
        if self.misses[detour] >= _MISSES_OF_A_DETOUR:
            return False
        # A second page that is sent to the same place makes a gate likely too.
        is_likely |= detour in self.untried
        if len(self.untried) < _UNTRIED_REMEMBERED:
            self.untried.add(detour)
        return self.misses.total() < (_MISSES_WHEN_LIKELY if is_likely else _MISSES)


class CookieGates:
    def __init__(self, send: Callable[[Request], Awaitable[Response]]) -> None:
        """`send` makes one further request, with exactly the cookies that it is given."""
        self._send = send
        self._origins: defaultdict[str, _OriginGates] = defaultdict(_OriginGates)

    def cookies_for(self, url: str) -> dict[str, str] | None:
        gates = self._origins.get(origin_of(url)) if self._origins else None
        return gates.cookies if gates else None

    def keep(self, url: str, cookies: Mapping[str, str]) -> None:
        """Send `cookies` from now on, since a gate at `url` demands them."""
        gates = self._origins[origin_of(url)]
        gates.cookies = {**gates.cookies, **cookies}
        gates.entrance = gates.entrance or url

    def may_be_gated(self, request: Request, response: Response) -> bool:
        """A quick test of each response. Only if it is true is `pass_gate` needed."""
        if response.transport_error:
            return False
        if request.cookies or self.cookies_for(request.url):
            # The cookie has expired, or it is the very cause of this redirect.
            return _is_refusal(response) or _detour(request.url, response) is not None
        detour = _detour(request.url, response)
        if detour == _RELOAD:
            return bool(_cookies_of(response))
        return detour is not None and response.status not in (301, 308)

    async def pass_gate(self, request: Request, response: Response) -> Response:
        """What `request` gets once past the gate, or `response` again if there is none."""
        url, gates = request.url, self._origins[origin_of(request.url)]
        async with gates.lock:
            if gates.cookies != (request.cookies or {}):  # Another request has passed meanwhile.
                request = replace(request, cookies=gates.cookies)
                response = await self._send(request)
                if not self.may_be_gated(request, response):
                    return response
            if not request.cookies:
                target = _target(url, response) or url
                if not gates.is_worth_a_trial(_detour(url, response) or "", carries(target, url)):
                    return response
                return await self._trial(gates, request, response)
            bare = await self._send_with(request, {})
            if _is_refusal(bare):
                return await self._by_the_entrance(gates, request) or response
            return await self._trial(gates, request, bare)

    async def _trial(self, gates: _OriginGates, request: Request, first: Response) -> Response:
        """`first` is what `request` got with no cookie."""
        url, response = request.url, first
        cookies: dict[str, str] = {}
        met: list[_Signature] = []
        while (detour := _detour(url, response)) and len(met) < _MOST_GATES_IN_A_ROW:
            if detour != _RELOAD and _signature(url, response) in met:
                break
            met.append(_signature(url, response))
            offered, last = await self._take_detour(request, response, cookies)
            if is_failure(last) and detour in gates.detours:
                return last  # The gate is out of order, which does not make the page a redirect.
            if offered.keys() <= cookies.keys():
                break
            cookies |= offered
            response = await self._send_with(request, cookies)
        if is_failure(response) and not _detour(url, response):
            return response
        if not (passed := set(met) - {_signature(url, response)}):
            gates.misses.update(each.detour for each in met[:1])
            return first
        # A gate may hand out a language cookie along with its own.
        for name in list(cookies) if len(cookies) > 1 else ():
            if name not in gates.cookies and (fewer := _without(cookies, name)):
                without = await self._send_with(request, fewer)
                if not is_failure(without) and _signature(url, without) not in passed:
                    cookies, response = fewer, without
        logger.debug("Passed a cookie gate at %s", url)
        gates.detours.update(each.detour for each in passed)
        self.keep(url, cookies)
        return response

    async def _take_detour(
        self, request: Request, response: Response, cookies: dict[str, str]
    ) -> tuple[dict[str, str], Response]:
        """The cookies that `response` and its redirects set, and the last response.

        No cookies for an ordinary redirect, which leads straight to another page.
        """
        url, offered, hops = request.url, _cookies_of(response), 0

        def may_follow(target: str) -> bool:
            is_elsewhere = target != url and origin_of(target) == origin_of(url)
            return is_elsewhere and bool(request.may_follow and request.may_follow(target))

        chain = RedirectChain(url)
        for address in chain:
            if address != url:
                hop = Request(address, trusted=request.trusted)
                response = await self._send_with(hop, cookies | offered)
                offered |= _cookies_of(response)
                hops += 1
            if (target := _target(address, response)) and may_follow(target):
                chain.go_to(target)
        if hops == 0:
            comes_back = _detour(url, response) == _RELOAD
        else:
            comes_back = hops > 1 or _detour(chain.url, response) is not None
            # ASP.NET tests for cookies in the query. Other sites send strangers to their door.
            comes_back |= _path(chain.url) in (_path(url), "/") or carries(chain.url, url)
        return offered if comes_back else {}, response

    async def _by_the_entrance(self, gates: _OriginGates, request: Request) -> Response | None:
        """Where only one page gives the cookie out and the rest just refuse, fetch a new one."""
        if request.url == gates.entrance or gates.misses[gates.entrance] >= _MISSES:
            return None
        entrance = Request(gates.entrance, trusted=request.trusted, may_follow=request.may_follow)
        await self._trial(gates, entrance, await self._send(entrance))
        response = await self._send_with(request, gates.cookies)
        if _is_refusal(response):
            gates.misses[gates.entrance] += 1
        return response

    async def _send_with(self, request: Request, cookies: dict[str, str]) -> Response:
        return await self._send(replace(request, cookies=dict(cookies)))


def _target(url: str, response: Response) -> str | None:
    """Where the response sends a client. A stub that names no other URL is taken to reload."""
    if target := redirect_target(response, url):
        return target
    return (jump_target(response, url) or url) if _is_stub(response) else None


def _detour(url: str, response: Response) -> str | None:
    """That target if it is within the origin, in a form that all the pages of one gate share."""
    target = _target(url, response)
    if target is None or origin_of(target) != origin_of(url):
        return None
    if target == url:
        return _RELOAD
    path, _mark, query = target_of(target).partition("?")
    return f"{'' if path == _path(url) else path}?{_PARAMETER_VALUE.sub('', query)}"


def _signature(url: str, response: Response) -> _Signature:
    # The page behind a gate may be a small one that jumps by script, too.
    is_reloading = "location" not in response.headers and _is_stub(response)
    outline = _TOKENS.sub(b"", response.body) if is_reloading else b""
    return _Signature(_detour(url, response) or "", outline)


def _is_stub(response: Response) -> bool:
    """A small page that reloads or jumps, with at most a "click here". Any status will do."""
    body = response.body
    if len(body) > _LARGEST_STUB or response.transport_error:
        return False
    if body.find(b"<a ", body.find(b"<a ") + 1) > 0:
        return False
    return "refresh" in response.headers or (response.is_html and bool(_RELOADS.search(body)))


def _is_refusal(response: Response) -> bool:
    return response.status in (401, 403, 412) and not _is_stub(response)


def _cookies_of(response: Response) -> dict[str, str]:
    return cookies_set_by(response, in_scripts=_is_stub(response))


def _path(url: str) -> str:
    return target_of(url).partition("?")[0]


def _without(cookies: dict[str, str], name: str) -> dict[str, str]:
    return {other: value for other, value in cookies.items() if other != name}
