"""One site of sitecomb.toml: its crawl options, and what only unattended runs need."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, SecretStr, field_validator

from crawler.config.cron import check_expression, check_zone
from crawler.config.keys import INDEXNOW_KEY
from crawler.config.options import CrawlOptions
from crawler.config.values import Line, LocalPath, Many
from crawler.errors import SitecombError
from crawler.i18n import N_, _
from crawler.store.location import Location, locate
from crawler.urls.site import parse_site, site_name

TOKEN_ADVICE = N_(
    "Baidu's token does not go in this file. Save it alone in another file and name that as "
    "token_file, or set SITECOMB_BAIDU_TOKEN."
)

TOKEN_LIKE = re.compile(r"(?=.*[A-Z0-9])[A-Za-z0-9]{12,}")

Cron = Annotated[Line, AfterValidator(check_expression)]


class SiteSettings(CrawlOptions):
    schedule: Cron | None = None
    quick_schedule: Cron | None = None
    timezone: Annotated[Line, AfterValidator(check_zone)] = "Asia/Shanghai"
    token_file: LocalPath | None = None
    indexnow_key: Line | None = None
    access_log: Many[LocalPath] = ()
    trust_agent: bool = False
    after_publish: tuple[str, ...] = Field((), repr=False)
    notify: Many[SecretStr] = ()

    @cached_property
    def key(self) -> str:
        return parse_site(self.site).key

    @cached_property
    def name(self) -> str:
        return site_name(self.site)

    @property
    def location(self) -> Location:
        return locate(self.state, self.key, self.name)

    def private(self) -> dict[str, Any]:
        """All that a child needs for one run. It sends no notices, so it gets no address."""
        job = {"token_file", "indexnow_key", "access_log", "trust_agent", "after_publish"}
        return super().private() | self.model_dump(mode="json", include=job)

    @field_validator("site")
    @classmethod
    def _is_a_site(cls, text: str) -> str:
        if "token=" in text:
            raise ValueError(_(TOKEN_ADVICE))
        try:
            parse_site(text)
        except SitecombError:
            raise ValueError(
                _("Give a domain or a URL, such as example.com, with no password in it.")
            ) from None
        return text

    @field_validator("token_file")
    @classmethod
    def _is_no_token(cls, file: Path | None) -> Path | None:
        """A later "cannot read" message would repeat it."""
        pasted = file and ("token=" in str(file) or TOKEN_LIKE.fullmatch(file.name))
        if file and pasted and not os.path.lexists(file):
            raise ValueError(" ".join([_("There is no such file."), _(TOKEN_ADVICE)]))
        return file

    @field_validator("indexnow_key")
    @classmethod
    def _is_a_key(cls, key: str | None) -> str | None:
        if key and not INDEXNOW_KEY.fullmatch(key):
            raise ValueError(_("Give 8 to 128 letters, digits and dashes."))
        return key

    @field_validator("after_publish", mode="before")
    @classmethod
    def _is_a_list(cls, command: object) -> object:
        if isinstance(command, str):
            raise ValueError(
                _('No shell runs it, so give a list such as ["rsync", "-a", "output/", "web:"].')
            )
        return command
