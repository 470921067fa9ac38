"""Where each host's files go and are served."""

from typing import TYPE_CHECKING

from crawler.errors import UsageError
from crawler.i18n import _
from crawler.urls.resolve import absolute
from crawler.urls.site import host_of

if TYPE_CHECKING:
    from crawler.config.options import FileOptions


def _host_folder(origin: str) -> str:
    """The host and port as a name that every file system takes, and that is never `..`."""
    host = host_of(origin).translate(str.maketrans(":", "_", "[]"))
    return host if host.strip(".") else host.replace(".", "_")


def place(options: "FileOptions", profile: str, origin: str, main_root: str) -> tuple[str, str]:
    """The subfolder for one profile and host, and the address at which it is served."""
    main_root = main_root.rstrip("/") + "/"
    is_main = main_root.startswith(origin + "/")
    engine = [] if profile == options.profiles[0] else [profile]
    folders = engine if is_main else [_host_folder(origin), *engine]
    if options.public_url:
        root, served = _public_root(options.public_url), folders
    else:
        # Engines take a host's sitemap only from that host.
        root, served = main_root if is_main else origin + "/", engine
    return "/".join(folders), root + "".join(f"{folder}/" for folder in served)


def check_options(options: "FileOptions") -> None:
    """Refuse what the options' model lets through, yet would do nothing or give wrong addresses."""
    if options.public_url:
        _public_root(options.public_url)
    for name in ("gzip", "images", "videos", "hreflang", "news"):
        if options.format == "txt" and getattr(options, name, None):
            message = _("--{option} needs XML files. Use --format xml or --format both.")
            raise UsageError(message.format(option=name))


def _public_root(typed: str) -> str:
    url = absolute(typed)
    if url is None:
        raise UsageError(_("--public-url is not a web address. Check its host name."))
    return url.rstrip("/") + "/"
