"""Finds the challenge, error and maintenance pages that were sent in the place of real ones.

It runs before the site model, which must learn nothing from them.
"""

import logging
import re
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from crawler.fetch.retries import MOST_REDIRECTS
from crawler.judge.replacement import (
    FEW_LINKS,
    NEAR_EMPTY,
    Replacement,
    is_bare,
    is_explained,
    is_notice,
    wording,
)
from crawler.page.unavailable import LONGEST_NOTICE, Unavailable
from crawler.reasons import Reason
from crawler.store import metadata, stand_ins
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.stand_ins import Shown, Suspect
from crawler.urls.rules import UrlRules

logger = logging.getLogger(__name__)

_ALIKE_IF_SHORT, _ALIKE_IF_LONG, _ALIKE_IF_NEW = 2, 4, 3
_REMEMBERED = 100
_PERMANENT = (301, 308)
_NOTICE_ADDRESS = re.compile(
    r"(?<![a-z])(?:captcha|challenge|verify|waf|antibot|maintenance|50[023])(?![a-z\d])",
    re.IGNORECASE,
)


@dataclass(slots=True)
class _Merger:
    """Pages that have become alike."""

    example: Shown
    links: frozenset[int]
    """Those that all of them have."""
    least: int
    earlier_sketches: set[int | None] = field(default_factory=set)


class StandIns:
    def __init__(self, db: Database, plan: Plan, rules: UrlRules) -> None:
        self._db, self._plan, self._rules = db, plan, rules
        self.ids: set[int] = set()
        self.targets: set[int] = set()
        """The pages that those of `ids` which redirect lead to."""
        self._sketches: dict[int, int] = dict(metadata.get(db, "stand_ins") or ())
        """Of known stand-ins, with the most links that each has shown."""
        self._titles: set[str | None] = set()
        self._find_replaced()
        self._find_by_words()
        self._find_known()
        self._find_redirects()

    def remember(self) -> None:
        """A stand-in that is known needs no other evidence, even on one new address."""
        metadata.put(self._db, "stand_ins", list(self._sketches.items())[-_REMEMBERED:])

    def _find_replaced(self) -> None:
        likenesses = array("q")
        for page in stand_ins.changed(self._db):
            assert page.now and page.before
            change = Replacement(page.now, page.before)
            if change.is_stand_in():
                self._add(page)
            if page.is_listed and (likeness := change.likeness) is not None:
                likenesses.append(likeness)
        if not (groups := self._groups({key for key, n in Counter(likenesses).items() if n > 1})):
            return
        for page in stand_ins.changed(self._db):
            assert page.now and page.before
            change = Replacement(page.now, page.before)
            group = groups.get(change.likeness)
            if group and not change.has_links_of_its_own(group.links):
                self._add(page)

    def _groups(self, likenesses: set[int]) -> dict[int | None, _Merger]:
        """Those in which one page has replaced several listed pages that were different."""
        groups: dict[int | None, _Merger] = {}
        for page in stand_ins.changed(self._db) if likenesses else ():
            assert page.now and page.before
            change, links = Replacement(page.now, page.before), page.now.links | {page.id}
            if page.is_listed and change.likeness in likenesses:
                least = _ALIKE_IF_SHORT if change.length < 2 * NEAR_EMPTY else _ALIKE_IF_LONG
                group = groups.setdefault(change.likeness, _Merger(page.now, links, least))
                group.links &= links
                if len(group.earlier_sketches) < _ALIKE_IF_LONG:
                    group.earlier_sketches.add(page.before.sketch)
        return {
            likeness: group
            for likeness, group in groups.items()
            if len(group.earlier_sketches) >= group.least and not self._is_real(group.example)
        }

    def _is_real(self, shown: Shown) -> bool:
        """A site may show its start page, or another, at the address of what was deleted."""
        start = stand_ins.at(self._db, self._plan.start)
        if start and start.now and start.now.sketch == shown.sketch:
            links = (start.before or start.now).links
            if 2 * len(shown.links) > len(links) > FEW_LINKS:
                return True
        words = wording(shown.blocks)
        return any(
            wording(each) == words for each in stand_ins.listed_blocks(self._db, shown.title)
        )

    def _find_by_words(self) -> None:
        alike: Counter[str | None] = Counter()
        for page in stand_ins.first_answers(self._db, Unavailable.YES.value, ()):
            assert page.now
            alike[page.now.title] += not page.now.links
            if is_notice(page.now):
                self._add(page)
        # A long notice may hold a token, and then only its title tells that it is one page.
        titles = self._titles | {title for title, n in alike.items() if n >= _ALIKE_IF_NEW}
        for page in stand_ins.first_answers(self._db, Unavailable.YES.value, ()) if alike else ():
            assert page.now
            if page.now.title in titles and not page.now.links:
                self._add(page)

    def _find_known(self) -> None:
        if not (sketches := self._sketches):
            return
        first = stand_ins.first_answers(self._db, max(Unavailable) + 1, list(sketches))
        for pages in (first, stand_ins.changed(self._db)):
            for page in pages:
                now = page.now
                if now is None or now.length is None or now.sketch not in sketches:
                    continue
                # A list may differ from a blank page only in its links.
                if now.sketch is not None and len(now.links) <= sketches[now.sketch] + FEW_LINKS:
                    self._add(page, learn=False)

    def _add(self, page: Suspect, learn: bool = True) -> None:
        now = page.now
        if now is None or page.id in self.ids or self._rules.allowed(page.url):
            return
        if is_explained(now, page.before):
            return
        if now.reason == Reason.APP_SHELL and page.url == self._plan.start:
            return  # The guard's advice is to render it.
        logger.debug("%s answers with a stand-in: %s", page.url, now.title or now.detail)
        self.ids.add(page.id)
        if page.before and now.title != page.before.title and len(self._titles) < _REMEMBERED:
            self._titles.add(now.title)
        if learn and now.sketch and now.length is not None:
            self._sketches[now.sketch] = max(self._sketches.pop(now.sketch, 0), len(now.links))

    def _find_redirects(self) -> None:
        doubtful: dict[int | str, list[tuple[int, int | None]]] = defaultdict(list)
        evidence: Counter[int | str | None] = Counter()
        for page in stand_ins.redirects(self._db, self._plan.first_new_id if self.ids else None):
            if self._rules.allowed(page.url) or not (page.now and page.now.target):
                continue
            url, end = self._end_of(page.now.target)
            if end and end.is_listed and page.now.status in _PERMANENT:
                continue  # The page has moved, whatever its new address shows tonight.
            likeness = None if page.now.status in _PERMANENT else _likeness(url, end)
            if (end and end.id in self.ids) or _leads_to_a_notice(page, url, end):
                self._add_redirect(page.id, end and end.id)
                evidence[likeness] += _ALIKE_IF_SHORT
            elif likeness:
                doubtful[likeness].append((page.id, end and end.id))
                evidence[likeness] += page.is_listed
        for likeness, redirects in doubtful.items():
            for id, end_id in redirects if evidence[likeness] >= _ALIKE_IF_SHORT else ():
                self._add_redirect(id, end_id)

    def _add_redirect(self, id: int, end_id: int | None) -> None:
        self.ids.add(id)
        self.targets.update([end_id] if end_id else ())

    def _end_of(self, url: str) -> tuple[str, Suspect | None]:
        for _hop in range(MOST_REDIRECTS):
            end = stand_ins.at(self._db, url)
            if not (end and end.now and end.now.reason == Reason.REDIRECT and end.now.target):
                break
            url = end.now.target
        return url, end


def _leads_to_a_notice(page: Suspect, url: str, end: Suspect | None) -> bool:
    assert page.now
    is_temporary = page.now.status not in _PERMANENT
    if page.before is None:
        return False
    if end is None or end.now is None:
        is_named = _NOTICE_ADDRESS.search(url) and not _NOTICE_ADDRESS.search(page.url)
        return is_temporary and bool(is_named or (end and end.is_failing))
    if end.now.length is None or is_explained(end.now, None):
        return False
    may_be_one = is_temporary and not end.is_listed
    return is_notice(end.now) or (may_be_one and Replacement(end.now, page.before).is_stand_in())


def _likeness(url: str, end: Suspect | None) -> int | str | None:
    """What redirects to one notice have in common: its sketch, or its path if it was not read."""
    if end is None or end.now is None:
        return url.partition("?")[0] if "?" in url else None
    shown = end.now
    if end.is_listed or shown.length is None or is_explained(shown, None):
        return None
    if shown.says_unavailable == Unavailable.YES:
        return shown.sketch
    longest = LONGEST_NOTICE if shown.says_unavailable else NEAR_EMPTY
    return shown.sketch if is_bare(shown) and shown.length < longest else None
