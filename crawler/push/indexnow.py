"""IndexNow, which Bing and Yandex read. It has no quota, and takes one host a call."""

import json
from collections import defaultdict

from crawler.fetch.messages import Response
from crawler.fetch.once import fetch_once
from crawler.i18n import _
from crawler.push import calls
from crawler.push.calls import Patience, RefusedError
from crawler.push.result import PushResult
from crawler.store import metadata
from crawler.store.push_log import PushState, QueuedUrl
from crawler.store.pushes import IndexNowQueue
from crawler.urls.site import host_of, origin_of

_ENDPOINT = "https://api.indexnow.org/indexnow"
_MOST_A_CALL = 10_000
_NAME = "IndexNow"


class IndexNowPush:
    def __init__(self, queue: IndexNowQueue, key: str, result: PushResult) -> None:
        self._queue = queue
        self._key = key
        self._result = result
        self._patience = Patience(_NAME)
        self._put_off: set[str] = set()
        """Origins whose URLs must wait. The other hosts go on."""
        self._refusals: list[RefusedError] = []

    def run(self) -> None:
        while taken := self._queue.waiting(calls.TAKEN_AT_ONCE, self._put_off):
            by_origin = defaultdict(list)
            for news in taken:
                by_origin[origin_of(news.url)].append(news)
            for origin, all_news in by_origin.items():
                for start in range(0, len(all_news), _MOST_A_CALL):
                    if origin not in self._put_off:
                        self._send(origin, all_news[start : start + _MOST_A_CALL])
        if self._refusals:
            raise self._refusals[0]
        if not self._put_off:
            self._queue.note_empty()

    def _key_address(self, origin: str) -> str:
        """A key file speaks for its own folder only. Failing that one, the host's root must do."""
        public_url = metadata.get(self._queue.db, "public_url") or ""
        site = origin + (metadata.get(self._queue.db, "folder") or "/")
        folder = public_url.rstrip("/") + "/"
        covers = site.startswith(folder) and folder.startswith(origin + "/")
        return f"{folder if covers else origin + '/'}{self._key}.txt"

    def _send(self, origin: str, batch: list[QueuedUrl]) -> None:
        key_address = self._key_address(origin)
        call = {
            "host": host_of(origin),
            "key": self._key,
            "keyLocation": key_address,
            "urlList": [news.url for news in batch],
        }
        self._queue.claim(batch)
        response = fetch_once(
            calls.endpoint("SITECOMB_INDEXNOW_ENDPOINT", _ENDPOINT),
            body=json.dumps(call).encode(),
            headers={"Content-Type": "application/json; charset=utf-8"},
            timeout=calls.TIMEOUT,
        )
        # 202 means that the key is yet to be checked. If that fails, nobody will say so.
        unchecked = response.status == 202 and not self._is_missing(key_address)
        # A web page is a network's sign-in form or the like, and not IndexNow's answer.
        if unchecked or (response.status == 200 and not response.is_html):
            self._queue.mark(batch, PushState.ACCEPTED)
            self._result.sent += len(batch)
            self._patience.reset()
        elif response.status != 202 and calls.is_unanswered(response):
            raise calls.unavailable(_NAME, response)
        else:
            self._queue.release(batch)
            self._heed(response, origin, key_address)

    def _is_missing(self, key_address: str) -> bool:
        response = fetch_once(key_address, follow=True, timeout=calls.TIMEOUT)
        if response.status == 200 and not response.transport_error:
            return response.body.decode("utf-8-sig", "replace").strip() != self._key
        return response.status in (404, 410)

    def _heed(self, response: Response, origin: str, key_address: str) -> None:
        """Act on a call of which IndexNow took nothing."""
        if response.status == 429 or b"SiteVerificationNotCompleted" in response.body:
            self._put_off.add(origin)
        elif response.status in (202, 403, 422) and not response.is_html:
            self._put_off.add(origin)
            message = _(
                "IndexNow cannot verify the key for {site} ({detail}). Serve the key file from "
                "the output folder at {address}."
            )
            address = key_address.replace(self._key, "KEY")
            self._refusals.append(
                RefusedError(
                    message.format(site=origin, detail=calls.describe(response), address=address)
                )
            )
        elif response.transport_error or response.status >= 500:
            self._patience.wait_after(response)
        else:
            raise calls.unavailable(_NAME, response)
