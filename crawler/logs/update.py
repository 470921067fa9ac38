"""Reading a site's logs, for `logs` and for `run`."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from crawler.config.settings import SiteSettings
from crawler.errors import BusyError, SitecombError
from crawler.i18n import joined
from crawler.logs.overview import Overview, save
from crawler.logs.read import Reading, read_logs
from crawler.logs.site import CrawledSite
from crawler.logs.survey import survey
from crawler.logs.wording import trouble_lines
from crawler.store.location import Location


def update(
    location: Location, patterns: Iterable[Path], trust_agent: bool
) -> tuple[Reading, Overview]:
    """Read what is new, and work out what all the logs so far show."""
    with location.open_existing() as db, location.lock("logs"):
        site = CrawledSite(db)
        reading = read_logs(site, patterns, trust_agent)
        overview = survey(site)
        if reading.files or reading.new_visits:
            save(db, overview)
        return reading, overview


def read_before_crawl(settings: SiteSettings) -> None:
    """So that this crawl confirms the dead links. `update_after_crawl` reports any trouble."""
    location = settings.location
    with suppress(SitecombError):
        if settings.access_log:
            with location.open_existing() as db, location.lock("logs"):
                read_logs(CrawledSite(db), settings.access_log, settings.trust_agent)


def update_after_crawl(settings: SiteSettings) -> str | None:
    """Call it before pushing. Return what is wrong, if anything."""
    if not settings.access_log:
        return None
    try:
        reading, overview = update(settings.location, settings.access_log, settings.trust_agent)
    except BusyError:
        # Someone is reading them by hand, and sees how that goes.
        return None
    except SitecombError as error:
        return str(error)
    return joined("\n", [*reading.errors, *trouble_lines(overview)]) or None
