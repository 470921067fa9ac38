"""A generated news site of any size, as files or from a server that makes each page on request."""

import asyncio
import multiprocessing
import random
import re
import socket
from contextlib import contextmanager

from tests.support.pages import prose

CHANNELS, PER_LIST, RELATED = 24, 30, 36
_ADDRESS = re.compile(rb"GET /(?:c(\d+)/(?:page-(\d+)\.html|story-(\d+)\.html)?)? ")


class Portal:
    """Channels of paged lists of stories. At the default size a page has 30 KB and 120 links."""

    def __init__(self, stories, paragraphs=36, seed=1):
        self.stories, self._paragraphs, self._seed = stories, paragraphs, seed
        self._texts = [f"<p>{prose((seed, n), 8)}</p>\n" for n in range(400)]
        self._teasers = [prose((seed, "teaser", n), 1) for n in range(400)]
        channels = [f"/c{channel}/" for channel in range(CHANNELS)]
        popular = [self._story_path(n) for n in range(min(stories, 50))]
        self._top = (
            f"<style>{'.list li a:hover{color:#c00}' * 80}</style></head><body>"
            f'<header><nav>{self._list(["/", *channels])}</nav></header><div class="wrap"><main>'
        )
        self._bottom = (
            f"</main><aside>{self._list(popular)}</aside></div>"
            f"<footer>{self._list(['#', 'javascript:;', 'mailto:news@portal.test'] * 3)}</footer>"
            f"<script>{'window.q=window.q||[];' * 90}</script></body></html>"
        )

    def _story_path(self, number):
        return f"/c{number % CHANNELS}/story-{number}.html"

    def _list(self, paths):
        teasers = self._teasers
        items = (
            f'<li><a href="{p}">{teasers[len(p) * n % 400]}</a></li>' for n, p in enumerate(paths)
        )
        return f'<ul class="list">{"".join(items)}</ul>'

    def _page(self, title, main):
        head = f'<!doctype html><html lang="zh"><head><meta charset="utf-8"><title>{title}</title>'
        return f"{head}{self._top}{main}{self._bottom}".encode()

    def _lists_in(self, channel):
        return max(1, -(-len(range(channel, self.stories, CHANNELS)) // PER_LIST))

    def _list_path(self, channel, number):
        return f"/c{channel}/" + (f"page-{number}.html" if number > 1 else "")

    def home(self):
        return self._page("首页", "<h1>今日要闻</h1>")

    def list_page(self, channel, number):
        newest = range(channel, self.stories, CHANNELS)[::-1]
        shown = newest[(number - 1) * PER_LIST : number * PER_LIST]
        near = range(max(1, number - 3), min(self._lists_in(channel), number + 3) + 1)
        paths = [*map(self._story_path, shown), *(self._list_path(channel, n) for n in near)]
        return self._page(f"频道 {channel} 第 {number} 页", self._list(paths))

    def story(self, number):
        chance = random.Random(number * 1000 + self._seed)
        text = "".join(chance.choices(self._texts, k=self._paragraphs))
        related = list(map(self._story_path, chance.choices(range(self.stories), k=RELATED)))
        related[::4] = [".." + path for path in related[::4]]
        title = chance.choice(self._teasers)
        return self._page(title, f"<article><h1>{title}</h1>{text}</article>{self._list(related)}")

    def paths(self):
        yield "/"
        for channel in range(CHANNELS):
            numbers = range(1, self._lists_in(channel) + 1)
            yield from (self._list_path(channel, number) for number in numbers)
        yield from map(self._story_path, range(self.stories))

    def body(self, request):
        """None for an address that the site does not have."""
        if not (address := _ADDRESS.match(request)):
            return None
        channel, page, story = address.groups()
        if story:
            return self.story(int(story))
        return self.list_page(int(channel), int(page or 1)) if channel else self.home()

    def write(self, root):
        for path in self.paths():
            file = root / (path[1:] + "index.html" if path.endswith("/") else path[1:])
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(self.body(f"GET {path} ".encode()))

    @contextmanager
    def served(self, latency=0):
        """Yields the origin of a server in another process."""
        with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
            server = multiprocessing.Process(target=_serve, args=(self, listener, latency))
            server.start()
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.kill()
                server.join()


class _Connection(asyncio.Protocol):
    def __init__(self, portal, latency):
        self._portal, self._latency = portal, latency

    def connection_made(self, transport):
        self._send = transport.write

    def data_received(self, request):
        loop = asyncio.get_running_loop()
        due, body = loop.time() + self._latency, self._portal.body(request)
        head = b"HTTP/1.1 %d -\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
        response = head % (200, len(body)) + body if body else head % (404, 0)
        if self._latency:
            loop.call_at(due, self._send, response)
        else:
            self._send(response)


def _serve(portal, listener, latency):
    async def serve():
        loop = asyncio.get_running_loop()
        server = await loop.create_server(lambda: _Connection(portal, latency), sock=listener)
        await server.serve_forever()

    asyncio.run(serve())
