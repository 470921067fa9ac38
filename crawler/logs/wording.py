"""What the logs show, in plain lines. Whoever shows them escapes the URLs in them."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from crawler.clock import DAY, clock_time
from crawler.i18n import _, ngettext
from crawler.logs.overview import EngineOverview, Overview
from crawler.logs.spiders import SPIDERS
from crawler.store.visit_queries import PushOutcome
from crawler.store.visits import UrlVisits

if TYPE_CHECKING:
    from crawler.logs.read import Reading

_EXAMPLES = 5


def not_indexed_line() -> str:
    return _("Fetched is not indexed: a log shows that the spider came, not what its engine kept.")


def reading_lines(reading: "Reading") -> Iterator[str]:
    yield _(
        "Logs read: {files:,}. New lines: {lines:,}, of which {bad_lines:,} could not be used. "
        "New visits by spiders: {new_visits:,}."
    ).format(**vars(reading))
    for count, message in (
        (reading.other_sites, _("Spiders' lines for another host or folder: {count:,}.")),
        (reading.unverified, _("Lines with a spider's name that DNS did not confirm: {count:,}.")),
        (reading.pending, _("Visits that wait for DNS to answer, at a later reading: {count:,}.")),
        (reading.missing, _("Addresses for the next crawl to confirm as dead links: {count:,}.")),
    ):
        if count:
            yield message.format(count=count)


def trouble_lines(overview: Overview) -> Iterator[str]:
    if overview.nothing_verifies:
        yield _(
            "Clients call themselves spiders, but DNS confirms none of them. Behind a CDN or a "
            "proxy the log holds its addresses, not theirs: give --trust-agent, or set "
            "trust_agent = true."
        )
    if overview.dns_is_down:
        yield _(
            "DNS has given no answer about the spiders' addresses for over a day, so their visits "
            "wait. Check this machine's resolver, or name another in SITECOMB_DNS_SERVER."
        )


def overview_lines(overview: Overview, zone: str) -> list[str]:
    """All of it: a paragraph for each spider."""
    lines: list[str] = []
    for engine, found in _worth_telling(overview):
        lines.append(headline(engine, found, zone))
        lines += (f"  {line}" for line in engine_lines(found, zone))
        lines.append("")
    return [*lines, *trouble_lines(overview), not_indexed_line()]


def status_lines(overview: Overview, zone: str) -> list[str]:
    """A line for each spider, and the main figures of the first."""
    told = _worth_telling(overview)
    lines = [headline(engine, found, zone) for engine, found in told]
    lines[1:1] = (f"  {line}" for line in engine_lines(told[0][1], zone, examples=0))
    return [*lines, *trouble_lines(overview), not_indexed_line()]


def url_lines(seen: Iterable[UrlVisits], zone: str) -> list[str]:
    """For one URL of a site whose logs have been read."""
    lines = []
    for each in seen:
        line = ngettext(
            "{spider} came once, at {time}, and got {status}.",
            "{spider} came {visits:,} times, last at {time}, and got {status}.",
            each.visits,
        ).format(
            spider=SPIDERS[each.engine].name,
            visits=each.visits,
            time=clock_time(each.last_visit_at, zone),
            status=each.last_status,
        )
        if each.fetched_at and each.fetched_at < each.last_visit_at:
            time = clock_time(each.fetched_at, zone)
            line += " " + _("It last fetched the page at {time}.").format(time=time)
        lines.append(line)
    if not lines:
        return [_("The logs that were read show no spider's visit to it.")]
    return [*lines, not_indexed_line()]


def headline(engine: str, found: EngineOverview, zone: str) -> str:
    spider = SPIDERS[engine].name
    if found.first_visit_at is None or found.last_visit_at is None:
        return _("{spider}: no visit in the logs that were read.").format(spider=spider)
    listed = found.fetched + found.never_fetched
    return _(
        "{spider} fetched {fetched:,} of {listed:,} listed URLs ({percent}%), between {first} "
        "and {last}."
    ).format(
        spider=spider,
        fetched=found.fetched,
        listed=listed,
        percent=100 * found.fetched // max(listed, 1),
        first=clock_time(found.first_visit_at, zone),
        last=clock_time(found.last_visit_at, zone),
    )


def engine_lines(found: EngineOverview, zone: str, examples: int = _EXAMPLES) -> Iterator[str]:
    """What follows the headline, with so many examples of each kind."""
    if found.visits:
        yield _("Visits: {visits:,}, of which {errors:,} got an error.").format(**vars(found))
        for error in found.error_urls[:examples]:
            note = " " + _("(listed)") if error.listed else ""
            yield f"  {error.status} {error.url}{note}"
        yield from _sitemap_lines(found, zone)
    if found.pushes:
        yield from _push_lines(found.pushes, examples)
    if found.families and examples:
        yield _("Visits by family of addresses:")
        yield from (f"  {each.visits:,} {each.family}" for each in found.families[:examples])
    if found.wasted:
        yield _("Visits wasted on unlisted families: {count:,}.").format(count=found.wasted)
        yield from (f"  {each.visits:,} {each.family}" for each in found.wasted_families[:examples])
    if found.robots_lines and examples:
        yield _("These lines, in this spider's group of robots.txt, block nothing that is listed:")
        yield from (f"  {line}" for line in list(found.robots_lines.values())[:examples])


def _worth_telling(overview: Overview) -> list[tuple[str, EngineOverview]]:
    """That Baidu never came is news too."""
    return [pair for pair in overview.engines.items() if pair[1].visits or pair[0] == "baidu"]


def _sitemap_lines(found: EngineOverview, zone: str) -> Iterator[str]:
    if found.sitemap == "unvisited":
        yield _("It has not asked for the sitemap. Check that its address is registered.")
    elif found.sitemap_at:
        message = (
            _("It last fetched the sitemap at {time}.")
            if found.sitemap == "fetched"
            else _("It asked for the sitemap at {time}, and got {status}.")
        )
        yield message.format(time=clock_time(found.sitemap_at, zone), status=found.sitemap_status)


def _push_lines(pushes: PushOutcome, examples: int) -> Iterator[str]:
    if pushes.median_wait is not None:
        yield _("From push to first visit: {wait} (the median of {count:,}).").format(
            wait=_duration(pushes.median_wait), count=pushes.visited_after
        )
    yield _("Pushed but never fetched: {never_fetched:,} of {pushed:,}.").format(**vars(pushes))
    yield from (f"  {url}" for url in pushes.never_fetched_urls[:examples])


def _duration(seconds: int) -> str:
    if seconds < 2 * 3600:
        return _("{number:,} min").format(number=round(seconds / 60))
    if seconds < 2 * DAY:
        return _("{number:,} h").format(number=round(seconds / 3600))
    return _("{number:,} days").format(number=round(seconds / DAY))
