"""Finding the store that knows a site or a URL."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crawler.config.file import configured_sites
from crawler.config.settings import SiteSettings
from crawler.errors import SitecombError
from crawler.explain.records import Records
from crawler.store.location import Location, locate, stored_keys
from crawler.urls.site import keys_for, parse_site, site_name


class Stores:
    """The sites of sitecomb.toml and of the state folder. `state` outranks the file."""

    def __init__(self, state: str | Path | None, config: str | Path | None) -> None:
        given = {"state": str(state)} if state else {}
        self._default = SiteSettings.parse({"site": "example.com", **given}, spell="--{}".format)
        self._is_given = bool(state)
        self._sites = {
            site.key: site for site in configured_sites(Path(config) if config else None)
        }
        self._names = {key: site.name for key, site in self._sites.items()}

    @contextmanager
    def open(self, key: str) -> Iterator[Records]:
        location = self._location(key)
        with location.open_existing() as db:
            yield Records(db, location.name, self._sites.get(key, self._default).timezone)

    def key_of(self, site: str) -> str:
        """A site that redirected goes by the name that was typed, and by the one it moved to."""
        key = parse_site(site).key
        self._names[key] = site_name(site)
        if not self._location(key).exists():
            for other in self.every():
                with suppress(SitecombError), self.open(other) as records:
                    if records.plan and parse_site(records.site).key == key:
                        return other
        return key

    def likely(self, url: str) -> list[str]:
        """The stored sites whose names say that they could hold `url`, the most specific first."""
        return [key for key in keys_for(url) if self._location(key).exists()]

    def every(self) -> list[str]:
        """Some may not open, which is no reason to fail a question about another."""
        return list(dict.fromkeys([*self._sites, *stored_keys(self._default.state)]))

    def _location(self, key: str) -> Location:
        settings = self._default if self._is_given else self._sites.get(key, self._default)
        return locate(settings.state, key, self._names.get(key))
