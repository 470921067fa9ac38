"""Which parameters change nothing, judged from the answers with and without them.

After Bar-Yossef, Keidar and Schonfeld, "Do not crawl in the DUST".
"""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from crawler.page.blocks import PICTURE, TEASERS
from crawler.page.model import Page
from crawler.site.noise import main_slot
from crawler.store.parameters import Known
from crawler.urls.learned import ANY_OTHER, ANY_TOKEN, Occurrence, Parameter, is_token, occurrences
from crawler.urls.params import without_noise

ENOUGH = 3
"""Pages that must agree on one value, or values that must agree on a whole name."""
_MOST_PARAMETERS = 500
_MOST_VALUES = 12
_MOST_CASES = 200

_PAGING = r"p|pn|pg|page[-_]?(?:d|no|num|number|index)?|start|offset|skip"
# Only the first page of a list can be the list itself, and an id or a cursor never goes.
_NEVER_DROPPED = re.compile(
    rf"(?:{_PAGING})=(?![01]?\Z)|(?:id|\w*cursor|after|before|next|since|page_?token|lang\w*"
    r"|locale|hl)=|[^=]*=(?:[2-9]|\d\d)\Z",
    re.IGNORECASE,
)
_IS_PAGING = re.compile(_PAGING, re.IGNORECASE).fullmatch
_SEPARATORS = re.compile("[?&]|%3[Ff]|%26")
_OFTEN_IDLE = re.compile(r"from|fr|ref|referr?er|source|_\w{0,2}|r|rnd|rand(?:om)?", re.IGNORECASE)


class Likeness(Enum):
    SAME = auto()
    DIFFERENT = auto()
    UNKNOWN = auto()


class Look(NamedTuple):
    page: Page
    links: frozenset[str]
    """In the form of `without_echo`."""


class ParameterCase(NamedTuple):
    found: Occurrence
    page: Known


class ParameterEvidence(NamedTuple):
    """The cases of one parameter, by what the stored answers say of each and its twin."""

    parameter: Parameter
    against: list[Occurrence]
    unclear: list[Occurrence]
    """The titles agree, and the rest may be noise."""
    same: list[Occurrence]
    untried: list[Occurrence]
    has_copies: bool
    """Two addresses that differ only in its value gave the same page."""

    @property
    def is_suspect(self) -> bool:
        """Whether it is worth any request."""
        if self.same or self.unclear or self.has_copies:
            return True
        is_token = any(found.kind == ANY_TOKEN for found in self.against + self.untried)
        return is_token or bool(_OFTEN_IDLE.fullmatch(self.parameter.name))

    def witness(self, found: Occurrence) -> str:
        """Cases count once for each distinct one of these."""
        is_whole_name = self.parameter == found.general
        return found.parameter.value if is_whole_name else found.twin


class ParameterSurvey:
    """Collects the newest cases of each parameter that might go, or of `only` some."""

    def __init__(
        self, origin: str, only: Collection[Parameter] | None = None, tokens_only: bool = False
    ) -> None:
        self._origin, self._only = origin, only
        self._is_wanted = _is_token_that_may_go if tokens_only else _may_go
        self._names: dict[Parameter, deque[ParameterCase]] = {}
        self._values: dict[Parameter, deque[ParameterCase]] = {}
        self._counts: Counter[tuple[str, str]] = Counter()

    def add(self, pages: Iterable[Known]) -> None:
        for page in pages:
            for found in (
                occurrences(page.url, self._origin, self._is_wanted) if page.is_page else ()
            ):
                case = ParameterCase(found, page)
                if (general := found.general) and not _IS_PAGING(general.name):
                    self._add(self._names, general, case)
                self._add(self._values, found.parameter, case)

    def cases(self) -> dict[Parameter, deque[ParameterCase]]:
        """Whole names come first, as they make single values needless."""
        return self._names | self._values

    def _add(
        self,
        groups: dict[Parameter, deque[ParameterCase]],
        parameter: Parameter,
        case: ParameterCase,
    ) -> None:
        if parameter in groups:
            groups[parameter].append(case)
        elif self._only is None or parameter in self._only:
            # An id has a new value on each page, and must leave room for other parameters.
            has_room = groups is self._names or self._counts[parameter[:2]] < _MOST_VALUES
            if has_room and len(groups) < _MOST_PARAMETERS:
                self._counts[parameter[:2]] += 1
                groups[parameter] = deque([case], _MOST_CASES)


def _may_go(pair: str) -> bool:
    return not _NEVER_DROPPED.match(pair)


def _is_token_that_may_go(pair: str) -> bool:
    return is_token(pair.partition("=")[2]) and _may_go(pair)


def weigh(
    parameter: Parameter,
    cases: Iterable[ParameterCase],
    twins: Mapping[str, Known],
    links: Mapping[int, Iterable[int]],
) -> ParameterEvidence:
    evidence = ParameterEvidence(parameter, [], [], [], [], False)
    siblings: dict[str, ParameterCase] = {}
    for case in cases:
        found, page = case
        twin, sibling = twins.get(found.twin), siblings.setdefault(found.twin, case)
        if twin and twin.is_settled:
            if contradicts(page, twin):
                evidence.against.append(found)
            else:
                apart = set(links.get(page.id, ())).symmetric_difference(links.get(twin.id, ()))
                is_same = page.fingerprint == twin.fingerprint and apart <= {page.id, twin.id}
                (evidence.same if is_same else evidence.unclear).append(found)
        elif sibling.page.title != page.title:
            evidence.against.append(found)
        else:
            evidence.untried.append(found)
            if sibling is not case and sibling.page.fingerprint == page.fingerprint:
                evidence = evidence._replace(has_copies=True)
    return evidence


def contradicts(page: Known, twin: Known) -> bool:
    """Whether the twin of a sound page is plainly another page, or defers to the longer address."""
    return not twin.is_page or twin.title != page.title or twin.target == page.url


def are_same(parameter: Parameter, longer: Look, before: Look, after: Look) -> bool:
    """Whether a page differs from its twin by no more than two answers of the twin differ."""
    looks = (longer, before, after)
    if not _within_noise(*(look.links for look in looks), is_random=True):
        return False
    by_slot = [look.page.content.by_slot() for look in looks]
    for slot in set().union(*by_slot):
        found = [slots.get(slot) for slots in by_slot]
        own, *twins = (shown and shown[0].exact for shown in found)
        if own in twins:
            continue
        texts, first, second = (
            frozenset(without_echo(parameter, text) for text in shown[1]) if shown else frozenset()
            for shown in found
        )
        # A twin that shows a random article is no copy of any.
        if texts != first and not first & second and slot == main_slot(longer.page):
            return False
        is_box = any(shown and shown[0].flags & (TEASERS | PICTURE) for shown in found)
        if not _within_noise(texts, first, second, is_random=is_box):
            return False
    return True


def _within_noise(
    items: frozenset[str], before: frozenset[str], after: frozenset[str], *, is_random: bool
) -> bool:
    """A box that `is_random` may show a few items twice by chance. A list would lose them all."""
    noise, lost = len(before - after), len((before & after) - items)
    return lost <= is_random * (noise + 1) // 2 and abs(len(items) - len(before)) <= noise


def without_echo(parameter: Parameter, text: str) -> str:
    """For comparing a link or a text that repeats the page's address, escaped or not."""
    is_one_value = parameter.value not in (ANY_TOKEN, ANY_OTHER)
    value = re.escape(parameter.value) if is_one_value else r"(?:(?!%26)[^&\s])*"
    pair = rf"(?:[?&]|%3[Ff]|%26){re.escape(parameter.name)}(?:=|%3[Dd]){value}(?=[&\s]|%26|$)"
    return _SEPARATORS.sub("", re.sub(pair, "", without_noise(text)))


def to_probe(evidence: ParameterEvidence) -> Iterator[tuple[Occurrence, bool]]:
    """The cases to request, each with whether it must be, however many others agree."""
    doubtful = evidence.against + _spread(evidence.unclear)[:ENOUGH]
    yield from ((found, True) for found in doubtful)
    yield from ((found, False) for found in _spread(evidence.unclear + evidence.untried))


def _spread(cases: list[Occurrence]) -> list[Occurrence]:
    """Ordered so that the first few come from all over the site, whatever the order of answers."""
    cases = sorted(cases, key=lambda found: found.url)
    step = max(1, len(cases) // ENOUGH)
    return [found for start in range(step) for found in cases[start::step]]
