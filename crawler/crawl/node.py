"""A Scrapyd job. It is told the site's key, and finds the rest in the store and its node."""

import socket

from crawler.config.environment import from_environment
from crawler.config.file import configured_sites
from crawler.config.options import CrawlOptions
from crawler.config.rendering import check_rendering
from crawler.crawl.worker import Worker
from crawler.errors import SitecombError, UsageError
from crawler.fetch.network import check_network_options
from crawler.i18n import _
from crawler.store import plan as plans
from crawler.store import warnings
from crawler.store.location import locate
from crawler.store.plan import Plan
from crawler.store.warnings import WarningKind
from crawler.workers.credentials import secrets_by_mark
from crawler.workers.release import release
from crawler.workers.scrapyd import other_release


def worker_on_node(site_key: str, job_id: str, coordinators_release: str | None) -> Worker:
    # Before the store is opened, which a newer release would migrate under the coordinator.
    if coordinators_release != release():
        raise other_release(socket.gethostname(), release(), coordinators_release)
    own = _own_options(site_key)
    location = locate(own.state, site_key)
    if not location.server:
        raise UsageError(_("Set SITECOMB_STATE on this node to the postgresql:// address."))
    with location.open_existing() as db:
        if (plan := plans.load(db)) is None:
            raise SitecombError(_("No run of {site} is under way.").format(site=site_key))
        try:
            return Worker(_options(plan, own, site_key), plan.coordinator, job_id)
        except SitecombError as error:
            # Scrapyd reports every job as finished, so the cause has to go through the store.
            message = _("The node {node} will not crawl: {problem}")
            text = message.format(node=socket.gethostname(), problem=error)
            warnings.add(db, WarningKind.REFUSAL, [text])
            raise


def _own_options(site_key: str) -> CrawlOptions:
    """What the node's sitecomb.toml has for the site, else what its environment has."""
    sites = configured_sites()
    if found := next((site for site in sites if site.key == site_key), None):
        return found
    shared = {"state": sites[0].state} if sites else {}
    return CrawlOptions.parse({"site": site_key} | shared | from_environment({"state"}))


def _options(plan: Plan, own: CrawlOptions, site_key: str) -> CrawlOptions:
    held = secrets_by_mark(own, site_key)
    secrets: dict[str, list[str]] = {"header": [], "auth": []}
    for mark in plan.secrets:
        name = mark.partition(" ")[0]
        if mark not in held:
            message = _(
                "It lacks the site's {option}, or has another. Give it the same one, "
                "in its environment or in its sitecomb.toml."
            )
            raise UsageError(message.format(option=name))
        secrets[name].append(held[mark].get_secret_value())
    local = {
        "state": own.state,
        "header": secrets["header"],
        "auth": next(iter(secrets["auth"]), None),
        # Files lie elsewhere on another machine, and no store may name a program to run.
        "ca_file": plan.options["ca_file"] and (own.ca_file or plan.options["ca_file"]),
        "browser": own.browser,
    }
    options = CrawlOptions.parse(plan.options | local)
    check_network_options(options)
    check_rendering(options)
    return options
