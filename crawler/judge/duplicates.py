"""Of several addresses with the same title, own content and own links, one is listed."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import chain, groupby

from crawler.judge.standing import Standing
from crawler.page.masks import undated
from crawler.reasons import Reason, Verdict
from crawler.site.families import family_of
from crawler.site.filters import address_pieces
from crawler.site.noise import Noise
from crawler.site.template import SUBSTANTIAL
from crawler.store import links, verdicts
from crawler.store.contents import PageKind
from crawler.store.database import Database
from crawler.store.verdicts import Twin

_MOST_COMPARED = 20
_LONGEST_NOTICE = 50
_SEVERAL_IDS = 2
_A_MENU = 12
_SESSION_FOLDER = re.compile(r"/(?=[a-z]*+\d)[a-z0-9]{20,}/(?=[^?])", re.IGNORECASE)


def duplicates(
    db: Database,
    profile: str,
    standing: bytearray,
    canonical_targets: Container[int],
    noise: Noise,
    template_links: frozenset[int],
    start_id: int,
) -> Iterator[tuple[int, Verdict]]:
    groups = [
        twins
        for _fingerprint, group in groupby(verdicts.twins(db, profile), lambda t: t.fingerprint)
        if len(twins := [twin for twin in group if standing[twin.id] == Standing.IN]) > 1
    ]
    # A link to one address of a page is as good as a link to another, and some vary by address.
    ambiguous = template_links.union(twin.id for twins in groups for twin in twins)
    files = verdicts.files(db) if groups else set()
    menu = {start_id, *chain.from_iterable(targets for _id, targets in links.of(db, [start_id]))}
    for twins in groups:
        twins.sort(key=lambda twin: _rank(twin, canonical_targets))
        members = frozenset(twin.id for twin in twins)
        ignored = template_links | (frozenset() if twins[0].kind == PageKind.BARE else members)
        own = {}
        for id, targets in links.of(db, members):
            linked = frozenset(to for to in targets if standing[to] == Standing.IN or to in files)
            # Where nothing else tells lists apart, their links to other twins have to.
            own[id] = (linked - ambiguous) or (linked - ignored)
        slack = max(noise.random_links(twin.url) for twin in twins)
        yield from _copies(twins, own, slack, set() if start_id in members else menu)


def _copies(
    twins: list[Twin], own: dict[int, frozenset[int]], slack: int, menu: set[int]
) -> Iterator[tuple[int, Verdict]]:
    originals: dict[object, Twin] = {}
    kept: list[tuple[frozenset[int], Twin]] = []
    unrelated: Counter[Twin] = Counter()
    for twin in twins:
        linked = own.get(twin.id, frozenset())
        keys: list[object] = [linked]
        is_list = len(linked) > _A_MENU or not linked <= menu
        has_text = twin.kind == PageKind.TEXT and twin.text_length >= SUBSTANTIAL
        if not (is_list or has_text) and twin.body_hash is not None:
            # What makes such a page may lie where we do not read: in a script, or off the site.
            keys = [twin.body_hash, (linked, _name_of(twin.url))]
        keys.append(_SESSION_FOLDER.sub("/", twin.url))
        original = next(filter(None, map(originals.get, keys)), None)
        if (
            original is None
            and (original := _nearly(linked, slack * (keys[0] is linked), kept)) is None
        ):
            originals |= dict.fromkeys(keys, twin)
            kept.append((linked, twin))
            continue
        # An app's routes share one shell, and differ only once it is rendered.
        is_shell = twin.reason == Reason.APP_SHELL
        yield twin.id, Verdict(Reason.APP_SHELL if is_shell else Reason.DUPLICATE, original.url)
        is_notice = not is_list and 0 < twin.text_length < _LONGEST_NOTICE and not is_shell
        unrelated[original] += is_notice and _is_another_id(twin.url, original.url)
    # The same few words for several ids say that there is no such page, in whatever language.
    for original, count in unrelated.items():
        if count >= _SEVERAL_IDS:
            yield original.id, Verdict(Reason.SOFT_404, family_of(original.url))


def _name_of(url: str) -> tuple[str, ...]:
    """The address less its case, its tokens and the parameters that hold no number."""
    pieces = (undated(piece) if len(piece) > 11 else piece for piece in address_pieces(url.lower()))
    return tuple(p for p in pieces if "=" not in p or any(map(str.isdigit, p)))


def _is_another_id(url: str, other: str) -> bool:
    return family_of(url) == family_of(other) and _name_of(url) != _name_of(other)


def _rank(twin: Twin, canonical_targets: Container[int]) -> tuple[object, ...]:
    is_canonical = twin.id in canonical_targets
    standing = not is_canonical, not twin.is_start, not twin.is_listed, twin.is_failing
    return *standing, len(twin.url), twin.url


def _nearly(
    own: frozenset[int], slack: int, kept: list[tuple[frozenset[int], Twin]]
) -> Twin | None:
    """The page with the same links, but for those that are drawn at random."""
    candidates = kept[:_MOST_COMPARED] + kept[_MOST_COMPARED:][-_MOST_COMPARED:] if slack else []
    return next(
        (twin for theirs, twin in candidates if max(len(own - theirs), len(theirs - own)) <= slack),
        None,
    )
