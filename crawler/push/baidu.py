"""Baidu's push interface: learn the day's quota with one URL, then spend the rest."""

import time
from typing import Any, ClassVar

from crawler.clock import BEIJING_OFFSET, DAY
from crawler.config.keys import PushKeys
from crawler.errors import SitecombError
from crawler.fetch.messages import Response
from crawler.i18n import N_, _
from crawler.push import calls
from crawler.push.calls import Backoff, RefusedError
from crawler.push.result import PushResult
from crawler.store.baidu_queue import BAIDU, BaiduQueue
from crawler.store.database import Database
from crawler.store.push_log import PushState, QueuedUrl
from crawler.store.push_queue import Selection

_ENDPOINT = "http://data.zz.baidu.com/urls"
_MOST_A_CALL = 2000
_GATEWAY_FAILURES = (502, 504)


def next_midnight(now: float) -> float:
    """When Baidu renews the quota."""
    return now - (now + BEIJING_OFFSET) % DAY + DAY


class Baidu:
    name: ClassVar[str] = BAIDU
    title: ClassVar[str] = N_("Baidu")
    has_quota: ClassVar[bool] = True

    @staticmethod
    def secret_in(keys: PushKeys) -> str | None:
        return keys.baidu_token

    def __init__(self, db: Database, selection: Selection, secret: str) -> None:
        self.queue = BaiduQueue(db, selection)
        self.result = PushResult(self.name)
        self._token = secret
        self._site = self.queue.origin
        self._backoff = Backoff(_("Baidu"), self.queue)
        self._quota: int | None = None
        self._bounced: list[QueuedUrl] = []
        """A gateway refused them, but may have passed them on first. The next answer tells."""
        self._foreign: list[QueuedUrl] = []
        """Called another site's while nothing has been accepted."""

    def send(self) -> None:
        if self.queue.last_call_unanswered() and self.queue.waiting(1):
            self._check_it_answers()
        try:
            while self._quota != 0:
                if taken := self.queue.waiting(min(self._quota or 1, calls.TAKEN_AT_ONCE) + 1):
                    # One stays behind, to ask for the quota with if a call goes unanswered.
                    self._send_all(taken[:-1] or taken)
                elif self._bounced:
                    self._release_bounced()
                else:
                    break
        finally:
            self._release_bounced()
            self.result.quota = self._quota

    def _check_it_answers(self) -> None:
        """An empty call risks nothing, where an outage would cost a URL at every push."""
        response = self._post([])
        if not calls.json_of(response):
            raise calls.unavailable(_("Baidu"), response)

    def _send_all(self, taken: list[QueuedUrl]) -> None:
        for start in range(0, len(taken), _MOST_A_CALL):
            batch = taken[start : start + _MOST_A_CALL]
            if len(batch) > 1 and len(batch) > (self._quota or 0):
                return
            self._send(batch)

    def _send(self, batch: list[QueuedUrl]) -> None:
        self.queue.claim(batch, self._quota)
        response = self._post(batch)
        answer = calls.json_of(response)
        if response.status == 200 and isinstance(answer.get("success"), int):
            self._record(batch, answer)
        elif calls.is_unanswered(response) or (response.status == 200 and not response.is_html):
            if self._quota is None:
                raise calls.unavailable(_("Baidu"), response)
            self._ask_again(response)
        elif response.status in _GATEWAY_FAILURES and self._quota is not None:
            self._bounced = batch
            self._ask_again(response)
        else:
            self.queue.release(batch)
            self._handle_refusal(response, str(answer.get("message", "")).lower(), len(batch))

    def _post(self, batch: list[QueuedUrl]) -> Response:
        # Baidu refuses a site whose ":" and "/" are escaped.
        address = calls.endpoint("SITECOMB_BAIDU_ENDPOINT", _ENDPOINT)
        return calls.post(
            f"{address}?site={self._site}&token={self._token}",
            "\n".join(each.url for each in batch),
            "text/plain",
        )

    def _ask_again(self, response: Response) -> None:
        """Go on with a single URL, whose answer shows whether the last call was counted."""
        self._quota = None
        if not self._bounced and not self.queue.waiting(1):
            raise calls.unavailable(_("Baidu"), response)
        self._backoff.wait_after(response)

    def _handle_refusal(self, response: Response, message: str, size: int) -> None:
        """Act on a call of which Baidu took nothing."""
        if "over quota" in message:
            self._over_quota(size)
        elif response.status < 500 and "token" in message:
            raise RefusedError(
                _(
                    "Baidu refused the token for {site}. Copy it again from the site's push page "
                    "in Baidu's Search Resource Platform."
                ).format(site=self.queue.origin)
            )
        elif "site init fail" in message and "://" in self._site:
            self._site = self._site.partition("://")[2]
        elif message.startswith("site "):
            raise self._site_refused(calls.describe(response))
        elif response.transport_error or response.status >= 500 or response.status == 429:
            self._backoff.wait_after(response)
        else:
            raise calls.unavailable(_("Baidu"), response)

    def _over_quota(self, size: int) -> None:
        # After a larger call: something else is spending the same quota.
        self._quota = 0 if size == 1 else None
        if size == 1:
            self._settle(0)

    def _record(self, batch: list[QueuedUrl], answer: dict[str, Any]) -> None:
        invalid, foreign = (_urls(answer.get(name)) for name in ("not_valid", "not_same_site"))
        rejected = [each for each in batch if each.url in invalid or each.url in foreign]
        rest = [each for each in batch if each.url not in invalid and each.url not in foreign]
        success, remain = answer["success"], answer.get("remain")
        was_unknown = self._quota is None
        self._quota = max(remain, 0) if isinstance(remain, int) else None
        with self.queue.db.transaction():
            self.queue.mark(rejected, PushState.REJECTED)
            if success:
                # With fewer successes than URLs, nothing says which of them counted.
                whole = success >= len(rest)
                self.queue.mark(rest, PushState.ACCEPTED if whole else PushState.UNSURE)
            else:
                self.queue.release(rest)
            if was_unknown and self._quota is not None:
                self._settle(self._quota + success)
        self.result.sent += min(success, len(rest))
        self.result.rejected += len(rejected)
        self._backoff.reset()
        if not self.result.sent:
            self._check_foreign([each for each in batch if each.url in foreign], len(batch))
        if rest and not success and self._quota != 0:
            raise SitecombError(_("Baidu took none of the URLs and gave no reason. Try later."))

    def _check_foreign(self, foreign: list[QueuedUrl], size: int) -> None:
        """Where every URL is another site's, the site is wrong and they are not."""
        self._foreign += foreign
        if len(foreign) == size and len(self._foreign) > 1:
            self.queue.release(self._foreign)
            self.result.rejected -= len(self._foreign)
            raise self._site_refused("not_same_site")

    def _settle(self, quota: int) -> None:
        renewed_at = int(next_midnight(time.time()) - DAY)
        self.result.sent += self.queue.settle(quota, since=renewed_at)
        self._bounced = []

    def _release_bounced(self) -> None:
        self.queue.release(self._bounced)
        self._bounced = []

    def _site_refused(self, detail: str) -> RefusedError:
        message = _(
            "Baidu refused the site {site} ({detail}). Verify exactly this address, with its "
            "scheme and any www, in Baidu's Search Resource Platform, and use its token."
        )
        return RefusedError(message.format(site=self.queue.origin, detail=detail))


def _urls(listed: object) -> set[str]:
    return set(map(str, listed)) if isinstance(listed, list) else set()
