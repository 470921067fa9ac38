"""`sitecomb init SITE`"""

import os

from crawler.cli import output
from crawler.cli.parameters import ConfigFile, SiteName
from crawler.config.file import DEFAULT_FILE
from crawler.config.settings import SiteSettings
from crawler.config.template import first_settings
from crawler.errors import Exit, SitecombError, UsageError
from crawler.i18n import _


def command(site: SiteName, config: ConfigFile = None) -> Exit:
    file = config or DEFAULT_FILE
    text = first_settings(SiteSettings.parse({"site": site}, spell=str.upper))
    try:
        # Passwords and notice addresses will go in it.
        descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        message = _(
            "{file} exists already and was left as it is. Add a [[sites]] table to it, "
            "or name another file with --config."
        )
        raise UsageError(message.format(file=file)) from None
    except OSError as error:
        message = _("Cannot write {file} ({error}). Name another place with --config.")
        raise SitecombError(message.format(file=file, error=error.strerror)) from None
    with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
        stream.write(text)
    lines = [
        _("Wrote {file}. Set output in it to the folder that your site serves.").format(file=file),
        _("Then `sitecomb run` does the site once, and `sitecomb schedule` keeps doing it."),
    ]
    output.result({"file": str(file.absolute())}, lines)
    return Exit.DONE
