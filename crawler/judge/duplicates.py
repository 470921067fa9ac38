"""Of several addresses with the same title, own content and own links, one is listed."""

from collections.abc import Container, Iterator
from itertools import groupby

from crawler.judge.standing import Standing
from crawler.reasons import Reason, Verdict
from crawler.site.noise import Noise
from crawler.store import links, verdicts
from crawler.store.contents import PageKind
from crawler.store.database import Database
from crawler.store.verdicts import Twin

_MOST_COMPARED = 20


def duplicates(
    db: Database,
    profile: str,
    standing: bytearray,
    canonical_targets: Container[int],
    noise: Noise,
    template_links: frozenset[int],
) -> Iterator[tuple[int, Verdict]]:
    groups = [
        twins
        for _fingerprint, group in groupby(verdicts.twins(db, profile), lambda t: t.fingerprint)
        if len(twins := [twin for twin in group if standing[twin.id] == Standing.IN]) > 1
    ]
    # A link to one address of a page is as good as a link to another, and some vary by address.
    ambiguous = template_links.union(twin.id for twins in groups for twin in twins)
    for twins in groups:
        twins.sort(key=lambda twin: _rank(twin, canonical_targets))
        members = frozenset(twin.id for twin in twins)
        ignored = frozenset() if twins[0].kind == PageKind.BARE else members
        targets = dict(links.of(db, members))
        slack = max(noise.random_links(twin.url) for twin in twins)
        exact: dict[frozenset[int], Twin] = {}
        kept: list[tuple[frozenset[int], Twin]] = []
        for twin in twins:
            linked = frozenset(id for id in targets.get(twin.id, ()) if standing[id] == Standing.IN)
            # Where nothing else tells lists apart, their links to other twins have to.
            own = (linked - ambiguous) or (linked - template_links - ignored)
            original = exact.get(own) or _nearly(own, slack, kept)
            if original is None:
                exact[own] = twin
                kept.append((own, twin))
            else:
                # An app's routes share one shell, and differ only once it is rendered.
                is_shell = twin.reason == Reason.APP_SHELL
                reason = Reason.APP_SHELL if is_shell else Reason.DUPLICATE
                yield twin.id, Verdict(reason, original.url)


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
