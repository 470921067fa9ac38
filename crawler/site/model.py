"""Learns the site from a sample of its pages, and assesses each page by what was learned."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain

from crawler.clock import DAY
from crawler.hashing import hash64
from crawler.page import blocks
from crawler.page.blocks import Block
from crawler.site.edits import Edits, Revision
from crawler.site.families import family_of
from crawler.site.kinds import OwnContent
from crawler.site.noise import Noise
from crawler.site.quoting import QuotingSlots
from crawler.site.template import SUBSTANTIAL, SampledPage, Template, shared_links
from crawler.store import contents, links, metadata, second_looks
from crawler.store.contents import Assessment, PageKind, StoredPage
from crawler.store.database import Database

logger = logging.getLogger(__name__)

RESTLESS_FOR = 30 * DAY

_TEASER_TEXT = blocks.TEASERS | blocks.LONG | blocks.PICTURE
_SAMPLE = 2000
_LEAST_VOTES = 4
_CLEAR_MAJORITY = 0.7


def assess_pages(db: Database, start_id: int) -> None:
    """Fill in what `answers` has of each page's own content. Call it before any verdict."""
    if not (page_ids := contents.ids(db, only_unassessed=True)):
        return
    # A few new pages teach a large site nothing about the others.
    if len(page_ids) < (total := contents.count(db)) <= max(_SAMPLE, 10 * len(page_ids)):
        page_ids = contents.ids(db, only_unassessed=False)
    model = SiteModel(db, start_id)
    for chunk in contents.pages_of(db, page_ids):
        contents.save_assessments(db, [model.assess(page) for page in chunk])
    contents.mark_assessed(db)
    logger.debug("Assessed %d of %d pages", len(page_ids), total)


def template_links(db: Database) -> frozenset[int]:
    """The pages that most pages link to."""
    return frozenset(metadata.get(db, "template_links") or ())


def quoting_slots(db: Database) -> QuotingSlots:
    return QuotingSlots(metadata.get(db, "quoting_slots") or ())


class SiteModel:
    def __init__(self, db: Database, start_id: int) -> None:
        self._start_id, now = start_id, int(time.time())
        self._slot_name = cache(partial(contents.slot_name, db))
        restless = contents.restless_slots(db, now - RESTLESS_FOR)
        self._noise = Noise(second_looks.every(db), restless)
        stored = [*chain.from_iterable(contents.pages_of(db, contents.sample(db, _SAMPLE)))]
        stored.sort(key=lambda page: page.url)
        sample = [SampledPage(self._steady(page)[0], links.unpack(page.links)) for page in stored]
        self._template = Template(sample, self._blocks_of(db, start_id))
        metadata.put(db, "template_links", sorted(self._template.links))
        quoting = QuotingSlots()
        for page, sampled in zip(stored, sample, strict=True):
            quoting.add(sampled.blocks, page.is_barren)
        metadata.put(db, "quoting_slots", quoting.known())
        self._edits = Edits(self._template, _revisions(db), self._slot_name)
        contents.mark_restless(db, self._edits.restless, now)
        for slot in self._edits.restless - restless.keys():
            logger.debug("The slot %s changes by itself", self._slot_name(slot))
        self._unlistable = contents.unlistable(db)
        families = (family_of(page.url) for page in stored)
        linked = zip(families, (page.links for page in sample), strict=True)
        self._family_links = shared_links(linked, _LEAST_VOTES)
        """The menus of each family."""
        self._article_shares = self._vote(stored, sample)

    def assess(self, page: StoredPage) -> Assessment:
        template = self._template
        steady, noisy = self._steady(page)
        own = template.own(steady)
        content = OwnContent.of(own)
        has_random_text = any(block.flags & ~blocks.COMMENT == blocks.LONG for block in noisy)
        kind = content.kind(template.signs(steady), own, has_random_text)
        title = [block for block in steady if block.flags & blocks.TITLE]
        # Little of its own proves little, so then the template's part must be the same too.
        telling = steady
        if content.prose >= SUBSTANTIAL:
            telling = title + [block for block in steady if block.exact not in template.exact]
        # The counts beside a list's links rise while it is being crawled.
        telling = [block for block in telling if block.flags & _TEASER_TEXT != blocks.TEASERS]
        wording = title + [block for block in own if not block.flags & blocks.TEASERS]
        edited = None
        if page.earlier_blocks is not None:
            revision = Revision(blocks.unpack(page.earlier_blocks), steady + noisy)
            edited = self._edits.edited_slot(revision, frozenset(block.slot for block in noisy))
        return Assessment(
            _hash_of({block.exact for block in telling}),
            _hash_of({block.masked for block in wording}),
            content.prose + content.teasers,
            int(self._is_article(page, content, kind)),
            kind.value,
            None if edited is None else self._slot_name(edited),
            page.id,
        )

    def _blocks_of(self, db: Database, page_id: int) -> list[Block]:
        pages = chain.from_iterable(contents.pages_of(db, [page_id]))
        return [block for page in pages for block in self._steady(page)[0]]

    def _steady(self, page: StoredPage) -> tuple[list[Block], list[Block]]:
        """The page's blocks without its noise, and that noise."""
        every = blocks.unpack(page.blocks)
        if not (noisy := self._noise.slots(page.url, every)):
            return every, []
        return (
            [block for block in every if block.slot not in noisy],
            [block for block in every if block.slot in noisy],
        )

    def _vote(self, stored: list[StoredPage], sample: list[SampledPage]) -> dict[str, float]:
        """The share of articles in each family, for the pages that could be either."""
        members: Counter[str] = Counter()
        articles: Counter[str] = Counter()
        homes: dict[tuple[str, int], int] = {}
        for page, sampled in zip(stored, sample, strict=True):
            family, own = family_of(page.url), self._template.own(sampled.blocks)
            members[family] += 1
            if (
                OwnContent.of(own).is_article(partial(self._own_links, page), page.is_dated)
                is not False
            ):
                # The episodes of a series repeat one text under several titles.
                text = max(own, key=lambda block: block.length).exact
                title = sum(block.exact for block in sampled.blocks if block.flags & blocks.TITLE)
                articles[family] += 1 if homes.setdefault((family, text), title) == title else -1
        return {
            family: articles[family] / count
            for family, count in members.items()
            if count >= _LEAST_VOTES
        }

    def _is_article(self, page: StoredPage, content: OwnContent, kind: PageKind) -> bool:
        if page.id == self._start_id:
            return False
        if kind not in (PageKind.TEXT, PageKind.TEASERS):
            # Its text may be that of its neighbours, but for the name in its headline.
            return kind is PageKind.BARE and page.is_dated and self._own_links(page) == 0
        # Some themes call every page an article, but they date only the real ones.
        if page.stated_article and page.is_dated:
            return True
        is_article = content.is_article(partial(self._own_links, page), page.is_dated)
        if (share := self._article_shares.get(family_of(page.url))) is None:
            # One of a kind, and in the menu: a contact page or the like.
            return bool(is_article) and page.id not in self._template.links
        if share >= _CLEAR_MAJORITY and content.paragraphs:
            return True
        return share > 1 - _CLEAR_MAJORITY and is_article is not False

    def _own_links(self, page: StoredPage) -> int:
        targets = set(links.unpack(page.links))
        targets -= self._family_links.get(family_of(page.url), set())
        return len(targets - self._template.links - self._unlistable)


def _revisions(db: Database) -> Iterator[Revision]:
    if not contents.has_changed(db):
        return
    checked = contents.sample(db, _SAMPLE, checked_in=contents.first_unpublished_run(db))
    for chunk in contents.pages_of(db, checked):
        for page in chunk:
            after = blocks.unpack(page.blocks)
            if page.earlier_blocks is not None:
                yield Revision(blocks.unpack(page.earlier_blocks), after)
            elif not page.is_new:
                yield Revision(after, after)


def _hash_of(hashes: set[int]) -> int:
    return hash64(repr(sorted(hashes)).encode())
