"""A push's result in words."""

from collections.abc import Iterator

from crawler.i18n import _, ngettext
from crawler.push.result import PushResult
from crawler.push.targets import TARGETS


def engine_name(engine: str) -> str:
    return _(TARGETS[engine].title)


def result_lines(result: PushResult) -> Iterator[str]:
    """All but the error."""
    yield _("{engine}: {sent} accepted, {waiting} waiting.").format(
        engine=engine_name(result.engine), sent=result.sent, waiting=result.waiting
    )
    if result.waiting and result.quota == 0:
        yield _("Today's quota is spent. It is renewed at midnight in Beijing.")
    elif result.waiting and result.paused:
        message = _("{engine} asked for a pause. The rest goes with a later push.")
        yield message.format(engine=engine_name(result.engine))
    elif result.deferred and not result.error:
        yield _("The quota is kept for new articles. The backlog gets the rest late in the day.")
    if result.rejected:
        yield ngettext(
            "{count} URL was rejected as invalid or as another site's.",
            "{count} URLs were rejected as invalid or as another site's.",
            result.rejected,
        ).format(count=result.rejected)
    if result.repeated:
        yield ngettext(
            "{count} URL was pushed before. To send it again, add --resend.",
            "{count} URLs were pushed before. To send them again, add --resend.",
            result.repeated,
        ).format(count=result.repeated)
    if result.unsure:
        yield ngettext(
            "{count} URL was sent but got no answer. Only `push --resend` sends it again.",
            "{count} URLs were sent but got no answer. Only `push --resend` sends them again.",
            result.unsure,
        ).format(count=result.unsure)


def preview_lines(result: PushResult) -> Iterator[str]:
    if not result.waiting:
        message = _("{engine}: nothing is waiting.")
    elif TARGETS[result.engine].has_quota:
        message = _("{engine}: {waiting} waiting. As many as the quota allows go, in this order:")
    else:
        message = _("{engine}: {waiting} waiting. These would go:")
    yield message.format(engine=engine_name(result.engine), waiting=result.waiting)
    yield from result.urls
    if more := result.waiting - len(result.urls):
        yield _("... and {count} more.").format(count=more)
