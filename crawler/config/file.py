"""sitecomb.toml: `[defaults]`, then a `[[sites]]` table for each site.

Commands that are about one site start from `settings_for`.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crawler.config.environment import VARIABLES, from_environment
from crawler.config.mistakes import Mistake, mistakes_in, unknown_key
from crawler.config.settings import TOKEN_ADVICE, TOKEN_LIKE, SiteSettings
from crawler.config.spelling import nearest
from crawler.config.syntax import read_toml
from crawler.errors import UsageError
from crawler.i18n import _
from crawler.urls.site import parse_site, site_name

DEFAULT_FILE = Path("sitecomb.toml")

# A site that sets these still wants what is kept out of every site's files to stay out.
_ADDED_TO_DEFAULTS = ("exclude", "rules")

Table = dict[str, Any]


@dataclass(frozen=True)
class Config:
    file: Path
    sites: tuple[SiteSettings, ...]

    def choose(self, names: Sequence[str] | None) -> list[SiteSettings]:
        """The sites that `names` stand for; all of them if there are no names."""
        by_key = {site.key: site for site in self.sites}
        keys = {name if name in by_key else parse_site(name).key: name for name in names or ()}
        for key, typed in keys.items():
            if key not in by_key:
                meant = by_key[nearest(key, by_key) or self.sites[0].key].name
                message = _("{file} has no site {site}; did you mean {nearest}?")
                raise UsageError(
                    message.format(file=self.file, site=site_name(typed), nearest=meant)
                )
        return [by_key[key] for key in keys or by_key]


def load(file: Path | None = None) -> Config:
    """Raises a `UsageError` that holds every mistake in the file, one a line."""
    file = file or DEFAULT_FILE
    reader = _ConfigReader(file.absolute().parent)
    sites = reader.read(read_toml(file))
    if reader.mistakes:
        raise UsageError("\n".join(f"{file}: {line}" for line in dict.fromkeys(reader.mistakes)))
    return Config(file, tuple(sites))


def configured_sites(file: Path | None = None) -> tuple[SiteSettings, ...]:
    """The sites of `file`, else those of ./sitecomb.toml, else none."""
    return load(file).sites if file or DEFAULT_FILE.exists() else ()


def settings_for(site: str, file: Path | None = None, state: str | None = None) -> SiteSettings:
    """The settings of `site` in the file, or the defaults. `state`, from --state, outranks both.

    Use its `location`, `token_file` and `indexnow_key`.
    """
    key = parse_site(site).key
    values = {"site": site} | ({"state": state} if state else {})
    typed = SiteSettings.parse(values, spell="--{}".format)
    for settings in configured_sites(file):
        if settings.key == key:
            return settings.model_copy(update={"state": typed.state}) if state else settings
    return typed


class _ConfigReader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.mistakes: list[str] = []

    def read(self, document: Table) -> list[SiteSettings]:
        self.mistakes += (
            _sentence(Mistake((key,), _misplaced(key)))
            for key in document
            if key not in ("defaults", "sites")
        )
        defaults, tables = document.get("defaults", {}), document.get("sites")
        if not isinstance(defaults, dict):
            self.mistakes.append(_("Write [defaults] once, with single brackets."))
            defaults = {}
        if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
            self.mistakes.append(
                _('Begin each site with the line [[sites]], then give site = "example.com".')
            )
            return []
        defaults = self._with_environment(defaults, tables)
        shared = {key: defaults.pop(key) for key in _ADDED_TO_DEFAULTS if key in defaults}
        base = self._validate({"site": "example.com"}, shared, "")
        sites = {}
        for number, table in enumerate(tables, 1):
            label = _label(number, table)
            if site := self._validate(table, defaults, label):
                sites[label] = self._completed(site, base)
        self.mistakes += _clashes(sites)
        return list(sites.values())

    def _with_environment(self, defaults: Table, tables: list[Table]) -> Table:
        variables = from_environment(VARIABLES.keys() - defaults.keys())
        for key in variables.keys() - {"state"}:
            if sum(key not in table for table in tables) > 1:
                message = _(
                    "{variable} would be sent to several sites. Unset it, and give {key} "
                    "under the site that needs it."
                )
                self.mistakes.append(message.format(variable=VARIABLES[key], key=key))
        return variables | defaults

    def _validate(self, table: Table, defaults: Table, label: str) -> SiteSettings | None:
        try:
            return SiteSettings.model_validate(defaults | table, context={"folder": self._folder})
        except ValidationError as error:
            for mistake in mistakes_in(error, SiteSettings):
                key = str(mistake.place[0])
                where = "[defaults]" if key in defaults and key not in table else label
                self.mistakes.append(f"{where}: {_sentence(mistake)}")
            return None

    def _completed(self, site: SiteSettings, base: SiteSettings | None) -> SiteSettings:
        update: Table = {
            key: getattr(base, key, ()) + getattr(site, key) for key in _ADDED_TO_DEFAULTS
        }
        update["output"] = site.output or self._folder / "output" / parse_site(site.site).host
        return site.model_copy(update=update)


def _label(number: int, table: Table) -> str:
    """Names the site only by what is plainly its host, since the rest may be a secret."""
    try:
        host = parse_site(str(table.get("site"))).host
    except UsageError:
        host = ""
    return _("site {number}").format(number=number) + (f" ({host})" if "." in host else "")


def _sentence(mistake: Mistake) -> str:
    key = str(mistake.place[-1])
    if key.lower().endswith("token"):
        return mistake._replace(advice=_(TOKEN_ADVICE)).sentence()
    return _(TOKEN_ADVICE) if TOKEN_LIKE.fullmatch(key) else mistake.sentence()


def _misplaced(key: str) -> str:
    if key in SiteSettings.model_fields:
        return _("Put it under [defaults] or under a [[sites]] line.")
    return unknown_key(key, ["defaults", "sites", *SiteSettings.model_fields])


def _clashes(sites: dict[str, SiteSettings]) -> Iterator[str]:
    """Two sites in one folder would overwrite each other's sitemap.xml every night."""
    owners: dict[object, str] = {}
    for label, site in sites.items():
        assert site.output
        folders = [site.output, *([site.output / "google"] if site.profile == "both" else [])]
        if (first := owners.setdefault(site.key, label)) != label:
            yield _("{site}: It is the same site as {other}. Remove one.").format(
                site=label, other=first
            )
            continue
        for folder in folders:
            if (first := owners.setdefault(os.path.realpath(folder), label)) != label:
                yield _(
                    "{site}: output: {other} writes to the same folder. Give each site its own."
                ).format(site=label, other=first)
