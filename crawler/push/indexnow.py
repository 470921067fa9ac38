"""IndexNow, which Bing and Yandex read. It has no quota, and takes one host a call."""

import json
from collections import defaultdict, deque
from typing import ClassVar

from crawler.chunks import chunks
from crawler.config.keys import PushKeys
from crawler.fetch.messages import Response
from crawler.fetch.retries import retry_after
from crawler.i18n import N_, _
from crawler.push import calls
from crawler.push.calls import Backoff, RefusedError
from crawler.push.result import PushResult
from crawler.store import metadata
from crawler.store.change_queue import ChangeQueue
from crawler.store.database import Database
from crawler.store.push_log import PushState, QueuedUrl
from crawler.store.push_queue import Selection
from crawler.store.pushes import INDEXNOW
from crawler.urls.site import host_of, origin_of

_ENDPOINT = "https://api.indexnow.org/indexnow"
_MOST_A_CALL = 10_000
_MOST_REFUSALS = 32
"""Calls answered 422, with none accepted, after which the site is to blame and not its URLs."""

_BAD_KEY = N_(
    "IndexNow cannot verify the key for {site} ({detail}). Serve the key file from "
    "the output folder at {address}."
)
_BAD_SITE = N_(
    "IndexNow refuses every URL of {site} ({detail}), although {address} holds the key. "
    "Check that a firewall does not keep Bing from that file."
)


class IndexNow:
    name: ClassVar[str] = INDEXNOW
    title: ClassVar[str] = "IndexNow"
    has_quota: ClassVar[bool] = False

    @staticmethod
    def secret_in(keys: PushKeys) -> str | None:
        return keys.indexnow_key

    def __init__(self, db: Database, selection: Selection, secret: str) -> None:
        self.queue = ChangeQueue(db, self.name, selection)
        self.result = PushResult(self.name)
        self._key = secret
        self._backoff = Backoff(self.title, self.queue)
        self._put_off: set[str] = set()
        """Origins whose URLs must wait. The other hosts go on."""
        self._refusals: list[RefusedError] = []
        self._key_is_served: dict[str, bool | None] = {}

    def send(self) -> None:
        self.queue.begin()
        while taken := self.queue.waiting(calls.TAKEN_AT_ONCE, self._put_off):
            by_origin = defaultdict(list)
            for each in taken:
                by_origin[origin_of(each.url)].append(each)
            for origin, urls in by_origin.items():
                self._send_all(origin, urls)
                if self.queue.paused_until:
                    return
        if self._refusals:
            raise self._refusals[0]
        if not self._put_off:
            self.queue.note_empty()

    def _send_all(self, origin: str, urls: list[QueuedUrl]) -> None:
        """One bad URL gets its whole call refused, so such a call is repeated by halves."""
        batches, invalid = deque(chunks(urls, _MOST_A_CALL)), []
        sent_before, refusals = self.result.sent, 0
        while batches and origin not in self._put_off:
            batch = batches.popleft()
            if not (response := self._call(origin, batch)):
                continue
            if response.status != 422 or response.is_html or not self._serves_key(origin):
                self._handle_refusal(response, origin)
                batches.appendleft(batch)
            elif (refusals := refusals + 1) >= _MOST_REFUSALS and self.result.sent == sent_before:
                self._refuse(_BAD_SITE, response, origin)
                return
            elif half := len(batch) // 2:
                batches += (batch[:half], batch[half:])
            else:
                invalid += batch
        self.queue.claim(invalid)
        self.queue.mark(invalid, PushState.REJECTED)
        self.result.rejected += len(invalid)

    def _call(self, origin: str, batch: list[QueuedUrl]) -> Response | None:
        """The response, if IndexNow took nothing."""
        call = {
            "host": host_of(origin),
            "key": self._key,
            "keyLocation": self._key_address(origin),
            "urlList": [each.url for each in batch],
        }
        self.queue.claim(batch)
        address = calls.endpoint("SITECOMB_INDEXNOW_ENDPOINT", _ENDPOINT)
        response = calls.post(address, json.dumps(call), "application/json; charset=utf-8")
        # 202 means that the key is yet to be checked. If that fails, nobody will say so.
        unchecked = response.status == 202 and self._serves_key(origin) is not False
        # A web page is a network's sign-in form or the like, and not IndexNow's answer.
        if unchecked or (response.status == 200 and not response.is_html):
            self.queue.mark(batch, PushState.ACCEPTED)
            self.result.sent += len(batch)
            self._backoff.reset()
            return None
        if response.status != 202 and calls.is_unanswered(response):
            raise calls.unavailable(self.title, response)
        self.queue.release(batch)
        return response

    def _handle_refusal(self, response: Response, origin: str) -> None:
        """Wait for another try, put the origin off, or raise."""
        if response.status == 429 or b"SiteVerificationNotCompleted" in response.body:
            if not (retry_after(response) and self._backoff.waited(response)):
                self._put_off.add(origin)
                self.result.paused = True
        elif response.status in (202, 403, 422) and not response.is_html:
            self._refuse(_BAD_KEY, response, origin)
        elif response.transport_error or response.status >= 500:
            self._backoff.wait_after(response)
        else:
            raise calls.unavailable(self.title, response)

    def _refuse(self, message: str, response: Response, origin: str) -> None:
        self._put_off.add(origin)
        address = self._key_address(origin).replace(self._key, "KEY")
        text = _(message).format(site=origin, detail=calls.describe(response), address=address)
        self._refusals.append(RefusedError(text))

    def _key_address(self, origin: str) -> str:
        """A key file speaks for its own folder only. Failing that one, the host's root must do."""
        public_url = metadata.get(self.queue.db, "public_url") or ""
        site = origin + (metadata.get(self.queue.db, "folder") or "/")
        folder = public_url.rstrip("/") + "/"
        covers = site.startswith(folder) and folder.startswith(origin + "/")
        return f"{folder if covers else origin + '/'}{self._key}.txt"

    def _serves_key(self, origin: str) -> bool | None:
        """None if the site gives no clear answer."""
        from crawler.fetch.once import fetch_once

        if origin not in self._key_is_served:
            response = fetch_once(self._key_address(origin), follow=True, timeout=calls.TIMEOUT)
            served = False if response.status in (404, 410) else None
            if response.status == 200 and not response.transport_error:
                served = response.body.decode("utf-8-sig", "replace").strip() == self._key
            self._key_is_served[origin] = served
        return self._key_is_served[origin]
