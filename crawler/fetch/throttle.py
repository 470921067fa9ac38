"""How many requests may be in flight, and when the next may go."""

import asyncio
import logging
import math
import time
from collections import deque

from crawler.errors import SitecombError
from crawler.fetch.messages import Response
from crawler.fetch.retries import is_failure, is_strain, retry_after
from crawler.i18n import _

logger = logging.getLogger(__name__)

_LONGEST_PAUSE = 600
_LONGEST_PAUSE_WHEN_DOWN = 45
_SUCCESSES_OF_A_LIVE_SITE = 20
_PATIENCE = 25
_FIRST_GAP = 0.05
_LONGEST_GAP = 0.5
_LONGEST_GAP_WHEN_LIMITED = 10.0
_SUCCESSES_FOR_A_SLOT = (4, 256)
_LATENCY_SAMPLE = 16


class Throttle:
    """Halves its window once for each wave of trouble, and widens it again after successes."""

    def __init__(self, limit: int, rate: float | None) -> None:
        self.in_flight = 0
        self.paused_until = 0.0
        """Wall-clock time, because workers on other machines obey it too."""
        self.backoffs = 0
        self.failures_in_a_row = 0
        self.failing_since = 0.0
        self._slots = self._window = self._limit = limit
        self._position, self._workers = 0, 1
        self._interval = 1 / rate if rate else 0.0
        self._gap = 0.0
        self._sent_at = self._backed_off_at = 0.0
        self._successes, self._successes_needed = 0, _SUCCESSES_FOR_A_SLOT[0]
        self._all_successes = 0
        self._longest_pause = _LONGEST_PAUSE
        self._are_failures_excused = False
        self._recent_failures: deque[bool] = deque(maxlen=10)
        self._latencies: list[float] = []
        self._usual_latency = math.inf
        self._is_slow = False
        self._changed = asyncio.Event()

    @property
    def width(self) -> int:
        return min(self._window, self._slots)

    @property
    def interval(self) -> float:
        """The least time between this worker's requests."""
        return max(self._interval, self._gap) * self._workers

    @property
    def is_sent_away(self) -> bool:
        """Whether the site asks for so long a wait that it is left for the next run."""
        return self.paused_until - time.time() > self._longest_pause

    @property
    def is_out_of_patience(self) -> bool:
        """Whether everything has failed for so long that asking again only delays giving up."""
        return self.failures_in_a_row > 0 and time.time() - self.failing_since >= _PATIENCE

    def obey_delay(self, seconds: float) -> None:
        self._interval = max(self._interval, seconds)

    def take_share(self, slots: int, position: int, workers: int) -> None:
        self._slots, self._position, self._workers = slots, position, workers
        self.wake()

    def delay(self) -> float:
        """Seconds until a request may go: zero now, infinite until another one ends."""
        return math.inf if self.in_flight >= self.width else self._until_due()

    def _until_due(self) -> float:
        now = time.time()
        due = self._sent_at + self.interval
        if self._workers > 1 and self._interval:
            # Workers take turns on a common grid, so that two never send at the same moment.
            cycle, phase = self._interval * self._workers, self._interval * self._position
            earliest = max(due, now) - self._interval / 4
            due = math.ceil((earliest - phase) / cycle) * cycle + phase
        return max(0.0, max(due, self.paused_until) - now)

    def start(self) -> None:
        self.in_flight += 1
        self._sent_at = time.time()

    async def take_turn(self) -> None:
        """For a lone request, which must not queue behind pages that hang in a narrowed window."""
        while delay := math.inf if self.in_flight >= self._slots else self._until_due():
            if self.is_sent_away:
                minutes = round((self.paused_until - time.time()) / 60)
                message = _("The site asks to be left alone for {minutes} minutes. Try again then.")
                raise SitecombError(message.format(minutes=minutes))
            await self.wait(delay)
        self.start()

    async def keep_pace(self) -> None:
        """Wait for the turn of a further request in a slot that is already taken."""
        now = time.time()
        self._sent_at = max(now, self._sent_at + self.interval, self.paused_until)
        await asyncio.sleep(self._sent_at - now)

    async def wait(self, seconds: float) -> None:
        """Sleep for at most `seconds`, and less if something changes."""
        self._changed.clear()
        timer = asyncio.get_running_loop().call_later(min(seconds, 1), self.wake)
        await self._changed.wait()
        timer.cancel()

    def wake(self) -> None:
        self._changed.set()

    def finish(self, response: Response, sent_at: float) -> None:
        self.in_flight -= 1
        self._changed.set()
        failed = is_failure(response)
        self._recent_failures.append(failed)
        if not failed and self.is_sent_away:
            return  # It was already under way, and does not take that back.
        if not failed:
            self.failures_in_a_row, self._are_failures_excused = 0, False
            self._all_successes += 1
            self._succeed(response)
            return
        if not self.failures_in_a_row:
            self.failing_since = sent_at
        self.failures_in_a_row += 1
        if pause := retry_after(response):
            self.paused_until = max(self.paused_until, time.time() + pause)
            # A rate limit is worth waiting for. A site that is closed from the start is not.
            is_down = response.status != 429 and self._all_successes < _SUCCESSES_OF_A_LIVE_SITE
            self._longest_pause = _LONGEST_PAUSE_WHEN_DOWN if is_down else _LONGEST_PAUSE
        if self._are_failures_excused and response.status != 429:
            return
        # A lone 500 is a broken page. Several close together are a server in trouble.
        strained = is_strain(response) and (
            response.status != 500 or sum(self._recent_failures) >= 3
        )
        if strained and sent_at > self._backed_off_at:
            self.backoffs += 1
            self.back_off(_LONGEST_GAP_WHEN_LIMITED if response.status == 429 else _LONGEST_GAP)

    def back_off(self, longest_gap: float = _LONGEST_GAP) -> None:
        if self.width <= 1:
            self._gap = max(self._gap, min(max(2 * self._gap, _FIRST_GAP), longest_gap))
        else:
            self._successes_needed = min(2 * self._successes_needed, _SUCCESSES_FOR_A_SLOT[1])
        self._window = max(1, self.width // 2)
        logger.debug("Slowing down to %d in flight, %.2f s apart", self._window, self._gap)
        self._successes = 0
        self._backed_off_at = time.time()
        self._latencies.clear()

    def reset(self) -> None:
        """The failures were no sign of strain: they were those pages' own, or another port's."""
        self._window, self._gap, self._are_failures_excused = self._limit, 0.0, True
        self._successes_needed, self._is_slow = _SUCCESSES_FOR_A_SLOT[0], False

    def _succeed(self, response: Response) -> None:
        if response.status == 200 and not response.rendered:
            self._latencies.append(response.latency)
            if len(self._latencies) >= _LATENCY_SAMPLE:
                self._watch_latency()
        else:
            self._is_slow = False  # With nothing to measure, the window must not stay shut.
        if self._gap:
            self._gap = self._gap * 0.8 if self._gap > _FIRST_GAP / 2 else 0.0
        elif self._window < self._limit and not self._is_slow:
            self._successes += 1
            if self._successes >= self._successes_needed:
                self._window += 1
                self._successes = 0
                self._successes_needed = max(
                    self._successes_needed * 3 // 4, _SUCCESSES_FOR_A_SLOT[0]
                )

    def _watch_latency(self) -> None:
        median = sorted(self._latencies)[len(self._latencies) // 2]
        self._latencies.clear()
        self._is_slow = False
        if self.width == 1:
            # With one request at a time the wait is the pages' own, not a queue of ours.
            self._usual_latency = median
        elif median > max(3 * self._usual_latency, self._usual_latency + 0.25):
            self._is_slow = True
            self.back_off()
        else:
            self._usual_latency = min(self._usual_latency, median)
