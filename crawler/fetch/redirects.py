"""The one loop that follows redirects."""

from collections.abc import Awaitable, Callable, Iterator

from crawler.fetch.messages import Request, Response
from crawler.fetch.retries import MOST_REDIRECTS, redirect_target


class RedirectChain:
    """Yields each URL to request. It goes on only after `follow` or `go_to` has named the next."""

    def __init__(self, url: str) -> None:
        self.url = url
        """The latest URL that was yielded."""
        self._next: str | None = url

    def __iter__(self) -> Iterator[str]:
        for _hop in range(MOST_REDIRECTS + 1):
            if self._next is None:
                return
            self.url, self._next = self._next, None
            yield self.url

    def follow(
        self, response: Response, may_follow: Callable[[str], object] = lambda _url: True
    ) -> str | None:
        """Go on to where `response` redirects, if it does and that is allowed."""
        target = redirect_target(response, self.url)
        self._next = target if target and may_follow(target) else None
        return self._next

    def go_to(self, url: str) -> None:
        self._next = url


async def follow_redirects(
    url: str,
    request_for: Callable[[str], Request | None],
    send: Callable[[Request], Awaitable[Response]],
) -> tuple[str, Response]:
    """The end of a redirect chain, or its last hop before one that `request_for` refuses."""
    chain, response = RedirectChain(url), Response()
    for address in chain:
        if (request := request_for(address)) is None:
            break
        request.may_follow = request_for
        url, response = address, await send(request)
        chain.follow(response)
    return url, response
