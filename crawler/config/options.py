"""Every crawl option, once: the command line, sitecomb.toml and the spider all fill this model."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from crawler.config.environment import VARIABLES, from_environment
from crawler.config.nodes import NodeAddress
from crawler.config.values import (
    Count,
    Duration,
    Header,
    Line,
    LocalPath,
    Login,
    Many,
    Number,
    Resolve,
    StatePlace,
    WebAddress,
)
from crawler.errors import UsageError
from crawler.i18n import N_, _

ChangeFrequency = Literal["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"]

_PRIVATE = {"state", "header", "auth", "nodes"}


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        hide_input_in_errors=True,
        allow_inf_nan=False,
    )


class Rule(Model):
    """What to do with the URLs whose path and query match a glob. Later rules win."""

    match: Line
    exclude: bool | None = None
    listed: bool | None = None
    drop_params: Many[Line] = ()
    keep_params: Many[Line] | None = None
    priority: Number | None = Field(None, ge=0, le=1)
    changefreq: ChangeFrequency | None = None
    push: bool | Literal["first"] | None = None
    content: Line | None = None
    ignore: Line | None = None
    date: Line | None = None

    @field_validator("content", "ignore", "date")
    @classmethod
    def _is_selector(cls, selector: str | None) -> str | None:
        if selector is not None:
            import turbohtml

            try:
                turbohtml.parse("").select(selector)
            except ValueError as error:
                message = _("Give a CSS selector, such as #main or div.post ({cause}).")
                raise ValueError(message.format(cause=str(error).rpartition(": ")[2])) from None
        return selector


class FileOptions(Model):
    """What `crawl` and `build` both need in order to write sitemaps."""

    output: LocalPath | None = Field(
        None, description=N_("Folder for the files. Default: output/HOST.")
    )
    state: StatePlace | None = Field(
        None,
        repr=False,
        description=N_("Folder, or postgresql:// address, for what is kept between runs."),
    )
    format: Literal["xml", "txt", "both"] = Field("xml", description=N_("Kind of file to write."))
    profile: Literal["baidu", "google", "both"] = Field(
        "baidu", description=N_("Whose rules the files follow. With both, Google's go in google/.")
    )
    public_url: WebAddress | None = Field(
        None, description=N_("Address at which the folder is served. Default: the site's root.")
    )
    max_urls_per_file: Count = Field(
        50_000, ge=1, le=50_000, description=N_("Start a new part after this many URLs.")
    )
    gzip: bool = Field(False, description=N_("Compress the XML files of the google profile."))

    @classmethod
    def parse(cls, values: Mapping[str, object], spell: Callable[[str], str] = str) -> Self:
        """Options from values as people type them, and from the environment where they are silent.

        The `UsageError` holds every mistake, with each key as `spell` writes it.
        """
        variables = from_environment(cls.model_fields.keys() - values.keys())
        try:
            return cls.model_validate({**variables, **values})
        except ValidationError as error:
            from crawler.config.mistakes import mistakes_in

            def name(key: str) -> str:
                return VARIABLES[key] if key in variables else spell(key)

            sentences = (mistake.sentence(name) for mistake in mistakes_in(error, cls))
            raise UsageError("\n".join(sentences)) from None

    @field_validator("gzip", "images", "videos", "hreflang", "news", check_fields=False)
    @classmethod
    def _for_google(cls, value: object, info: ValidationInfo) -> object:
        if value and info.data.get("profile") == "baidu":
            raise ValueError(_("Baidu does not take this. Set the profile to google or both."))
        return value

    @property
    def profiles(self) -> tuple[str, ...]:
        return ("baidu", "google") if self.profile == "both" else (self.profile,)


class CrawlOptions(FileOptions):
    site: Line = Field(description=N_("A domain or a URL."))

    # Which URLs
    exclude: Many[Line] = Field((), description=N_("Do not request URLs that match this glob."))
    include: Many[Line] = Field((), description=N_("List only URLs that match this glob."))
    allow: Many[Line] = Field(
        (), description=N_("Never treat URLs that match this glob as a trap, soft 404 or clutter.")
    )
    rules: tuple[Rule, ...] = ()
    no_cms_rules: bool = Field(
        False, description=N_("Do not use the table of known site software's addresses.")
    )
    subdomains: bool = Field(False, description=N_("Also crawl the domain's other hosts."))
    documents: bool = Field(False, description=N_("Also list PDF and Office files."))
    seeds: LocalPath | None = Field(None, description=N_("A list of more URLs to start from."))
    robots_as: Line | None = Field(
        None, description=N_("Follow the robots.txt rules for this robot, such as Baiduspider.")
    )

    # What the entries hold
    mobile: bool = Field(False, description=N_("Add Baidu's mobile tags."))
    images: bool = Field(False, description=N_("Add image entries (google profile)."))
    videos: bool = Field(False, description=N_("Add video entries (google profile)."))
    hreflang: bool = Field(False, description=N_("Add language alternates (google profile)."))
    news: Line | None = Field(
        None, description=N_("Write a news sitemap under this publication name (google profile).")
    )

    # How much to do
    quick: bool = Field(False, description=N_("Find what is new and re-check a slice of the rest."))
    max_pages: Count | None = Field(None, ge=1, description=N_("Request at most this many pages."))
    max_time: Duration | None = Field(
        None, gt=0, description=N_("Stop after this long (90s, 30m, 2h); the next run goes on.")
    )
    accept_changes: bool = Field(False, description=N_("Publish a result that would be held back."))

    # How to ask
    concurrency: Count = Field(8, ge=1, le=1024, description=N_("Most requests in flight at once."))
    rate: Number | None = Field(None, gt=0, description=N_("Most requests a second."))
    timeout: Duration = Field(30, gt=0, le=600, description=N_("Seconds that one page may take."))
    workers: Count | None = Field(
        None, ge=1, le=64, description=N_("Processes to crawl with. Default: as many as help.")
    )
    nodes: Many[NodeAddress] = ()
    user_agent: Line | None = Field(None, description=N_("The User-Agent header to send."))
    header: Many[Header] = Field(
        (), description=N_("A header for the site's origin, as 'Name: value'.")
    )
    auth: Login | None = Field(None, description=N_("Basic authentication, as USER:PASSWORD."))
    resolve: Many[Resolve] = Field(
        (), description=N_("Connect to an address of your choice, as HOST:PORT:ADDRESS.")
    )
    ca_file: LocalPath | None = Field(
        None, description=N_("Trust the certificates in this PEM file.")
    )

    # JavaScript
    render: bool = Field(False, description=N_("Render every page in Chromium."))
    render_only: Many[Line] = Field(
        (), description=N_("Render only the pages that match this glob.")
    )
    render_allow: Many[Line] = Field(
        (), description=N_("Let rendered pages load from this other host.")
    )
    browser: LocalPath | None = Field(
        None, description=N_("The Chromium to run. Default: from PATH.")
    )

    @field_validator("nodes")
    @classmethod
    def _share_the_state(cls, nodes: object, info: ValidationInfo) -> object:
        if nodes and "state" in info.data and "://" not in (info.data["state"] or ""):
            raise ValueError(_("Nodes need a state that they can reach: a postgresql:// address."))
        return nodes

    def public(self) -> dict[str, Any]:
        """As JSON, without the secrets and the place of the state: safe to store and to show."""
        return self.model_dump(mode="json", include=CrawlOptions.model_fields.keys() - _PRIVATE)

    def private(self) -> dict[str, Any]:
        """As JSON with the secrets, for the standard input of a child process."""
        return self.public() | {
            "state": self.state,
            "header": [header.get_secret_value() for header in self.header],
            "auth": self.auth and self.auth.get_secret_value(),
            "nodes": [node.get_secret_value() for node in self.nodes],
        }


def parse_options(values: Mapping[str, object], spell: Callable[[str], str] = str) -> CrawlOptions:
    return CrawlOptions.parse(values, spell)
