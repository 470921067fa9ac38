"""Every crawl option, once: the command line, sitecomb.toml and the spider all fill this model."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, SecretStr

from crawler.i18n import N_

ChangeFrequency = Literal["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"]


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, hide_input_in_errors=True
    )


class Rule(Model):
    """What to do with the URLs whose path and query match a glob. Later rules win."""

    match: str
    exclude: bool | None = None
    listed: bool | None = None
    drop_params: tuple[str, ...] = ()
    keep_params: tuple[str, ...] | None = None
    priority: float | None = Field(None, ge=0, le=1)
    changefreq: ChangeFrequency | None = None


class FileOptions(Model):
    """What `crawl` and `build` both need in order to write sitemaps."""

    output: Path | None = Field(None, description=N_("Folder for the files. Default: output/HOST."))
    state: str | None = Field(
        None,
        repr=False,
        description=N_("Folder, or postgresql:// address, for what is kept between runs."),
    )
    format: Literal["xml", "txt", "both"] = Field("xml", description=N_("Kind of file to write."))
    profile: Literal["baidu", "google", "both"] = Field(
        "baidu", description=N_("Whose rules the files follow. With both, Google's go in google/.")
    )
    public_url: str | None = Field(
        None, description=N_("Address at which the folder is served. Default: the site's root.")
    )
    max_urls_per_file: int = Field(
        50_000, ge=1, le=50_000, description=N_("Start a new part after this many URLs.")
    )
    gzip: bool = Field(False, description=N_("Compress the XML files of the google profile."))

    @property
    def profiles(self) -> tuple[str, ...]:
        return ("baidu", "google") if self.profile == "both" else (self.profile,)


class CrawlOptions(FileOptions):
    site: str = Field(description=N_("A domain or a URL."))

    # Which URLs
    exclude: tuple[str, ...] = Field(
        (), description=N_("Do not request URLs that match this glob.")
    )
    include: tuple[str, ...] = Field((), description=N_("List only URLs that match this glob."))
    allow: tuple[str, ...] = Field(
        (), description=N_("Never treat URLs that match this glob as a trap, soft 404 or clutter.")
    )
    rules: tuple[Rule, ...] = ()
    subdomains: bool = Field(False, description=N_("Also crawl the domain's other hosts."))
    seeds: Path | None = Field(None, description=N_("A list of more URLs to start from."))
    robots_as: str | None = Field(
        None, description=N_("Follow the robots.txt rules for this robot, such as Baiduspider.")
    )

    # What the entries hold
    mobile: bool = Field(False, description=N_("Add Baidu's mobile tags."))
    images: bool = Field(False, description=N_("Add image entries (google profile)."))
    videos: bool = Field(False, description=N_("Add video entries (google profile)."))
    hreflang: bool = Field(False, description=N_("Add language alternates (google profile)."))
    news: str | None = Field(
        None, description=N_("Write a news sitemap under this publication name (google profile).")
    )

    # How much to do
    quick: bool = Field(False, description=N_("Find what is new and re-check a slice of the rest."))
    max_pages: int | None = Field(None, ge=1, description=N_("Request at most this many pages."))
    max_time: float | None = Field(
        None, gt=0, description=N_("Stop after this long (90s, 30m, 2h); the next run goes on.")
    )
    accept_changes: bool = Field(False, description=N_("Publish a result that would be held back."))

    # How to ask
    concurrency: int = Field(8, ge=1, le=1024, description=N_("Most requests in flight at once."))
    rate: float | None = Field(None, gt=0, description=N_("Most requests a second."))
    timeout: float = Field(30, gt=0, le=600, description=N_("Seconds that one page may take."))
    workers: int | None = Field(
        None, ge=1, le=64, description=N_("Processes to crawl with. Default: as many as help.")
    )
    user_agent: str | None = Field(None, description=N_("The User-Agent header to send."))
    header: tuple[SecretStr, ...] = Field(
        (), description=N_("A header for the site's origin, as 'Name: value'.")
    )
    auth: SecretStr | None = Field(None, description=N_("Basic authentication, as USER:PASSWORD."))
    resolve: tuple[str, ...] = Field(
        (), description=N_("Connect to an address of your choice, as HOST:PORT:ADDRESS.")
    )
    ca_file: Path | None = Field(None, description=N_("Trust the certificates in this PEM file."))

    # JavaScript
    render: bool = Field(False, description=N_("Render every page in Chromium."))
    render_only: tuple[str, ...] = Field(
        (), description=N_("Render only the pages that match this glob.")
    )
    render_allow: tuple[str, ...] = Field(
        (), description=N_("Let rendered pages load from this other host.")
    )
    browser: Path | None = Field(None, description=N_("The Chromium to run. Default: from PATH."))
