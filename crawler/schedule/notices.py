"""Which notices a run calls for. A quiet night calls for none."""

from crawler.clock import clock_time
from crawler.config.settings import SiteSettings
from crawler.i18n import N_, _, joined
from crawler.schedule.outcome import Topic
from crawler.schedule.state import Notice, Problem, SchedulerState
from crawler.summary import Summary
from crawler.urls.site import site_name
from crawler.wording import files_to_register

REMINDER_AFTER = 20 * 3600
"""Under a day, so that a problem of a nightly run is told each night."""

_TITLES: dict[str, str] = {
    Topic.CRAWL: N_("sitecomb: the run of {site} failed"),
    Topic.HOLD: N_("sitecomb: the run of {site} was held back"),
    Topic.AFTER_PUBLISH: N_("sitecomb: after_publish failed for {site}"),
    Topic.PUBLIC_ADDRESS: N_("sitecomb: the sitemap of {site} is not served as written"),
    Topic.PUSH: N_("sitecomb: the push for {site} failed"),
    Topic.LOGS: N_("sitecomb: the access log of {site} cannot be used"),
    Topic.NODES: N_("sitecomb: no node could crawl {site}"),
}


def queue_notices(
    site: SiteSettings, scheduler_state: SchedulerState, summary: Summary | None, now: float
) -> None:
    name = site_name(summary.site) if summary else site.name
    for topic, problem in scheduler_state.problems.items():
        if problem.seen_at == now and _is_due(topic, problem, now):
            problem.told_at = now
            since = _("First seen: {time}.").format(time=clock_time(problem.since, site.timezone))
            scheduler_state.outbox[topic] = Notice(
                title=_(_TITLES[topic]).format(site=name),
                body=joined("\n", [since, problem.text]),
            )
    if summary and (addresses := _newly_published(scheduler_state, summary)):
        advice = _("Register these addresses with the search engine:")
        scheduler_state.outbox[addresses[0]] = Notice(
            title=_("sitecomb: a new file of {site} must be registered").format(site=name),
            body=joined("\n", [advice, *addresses]),
        )


def _is_due(topic: str, problem: Problem, now: float) -> bool:
    if problem.told_at is not None:
        return abs(now - problem.told_at) >= REMINDER_AFTER
    # A cache in front of the site usually catches up by itself.
    return topic != Topic.PUBLIC_ADDRESS or now - problem.since >= REMINDER_AFTER


def _newly_published(scheduler_state: SchedulerState, summary: Summary) -> list[str]:
    """`new` alone would miss a file from a run that was cut off before it could tell."""
    files = files_to_register(summary)
    if not files:
        return []
    if scheduler_state.announced is None:
        scheduler_state.announced = [file.url for file in files if not file.new]
    addresses = [file.url for file in files if file.url not in scheduler_state.announced]
    scheduler_state.announced += addresses
    return addresses
