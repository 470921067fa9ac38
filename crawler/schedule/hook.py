"""The owner's `after_publish` command."""

import os
import subprocess
import sys
from pathlib import Path

from crawler.config.settings import SiteSettings
from crawler.i18n import _

TIME_LIMIT = 1800


def after_publish(site: SiteSettings, folder: Path) -> str | None:
    """Run it in `folder`, and return what went wrong. Its arguments may hold a password."""
    if not site.after_publish:
        return None
    variables = {name: value for name, value in os.environ.items() if "SITECOMB_" not in name}
    variables |= {"SITECOMB_SITE": site.key, "SITECOMB_OUTPUT": str(site.output)}
    try:
        code = subprocess.call(
            site.after_publish,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            timeout=TIME_LIMIT,
        )
    except subprocess.TimeoutExpired:
        message = _("after_publish was stopped after {minutes:g} minutes. Try it by hand.")
        return message.format(minutes=TIME_LIMIT / 60)
    except (OSError, ValueError) as error:
        return _(
            "after_publish could not be started ({error}). Give the program's full path "
            "first, then each argument as an item of its own."
        ).format(error=getattr(error, "strerror", error))
    if code:
        return _(
            "after_publish ended with exit code {code}, so the new files may not be on the site. "
            "Its output is in sitecomb's log."
        ).format(code=code)
    return None
