"""Where each host's files go and are served, and the checks to make before any work is done."""

import os
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from crawler.config.options import CrawlOptions, FileOptions
from crawler.errors import UsageError
from crawler.exporters.profiles import PROFILES
from crawler.i18n import _
from crawler.publish.disk import writing_output


def host_folder(origin: str) -> str:
    """The host and port as a name that every file system takes, and that is never `..`."""
    host = origin.partition("://")[2].translate(str.maketrans(":", "_", "[]"))
    return host if host.strip(".") else host.replace(".", "_")


def place(options: FileOptions, profile: str, origin: str, main_root: str) -> tuple[str, str]:
    """The subfolder for one profile and host, and the address at which it is served."""
    main_root = main_root.rstrip("/") + "/"
    is_main = main_root.startswith(origin + "/")
    engine = [] if profile == options.profiles[0] else [profile]
    folders = engine if is_main else [*engine, host_folder(origin)]
    if options.public_url:
        root, served = _public_root(options.public_url), folders
    else:
        # Engines take a host's sitemap only from that host.
        root, served = main_root if is_main else origin + "/", engine
    return "/".join(folders), root + "".join(f"{folder}/" for folder in served)


def check_options(options: FileOptions) -> None:
    """Refuse options that would do nothing, or put a wrong address in the files."""
    if options.public_url:
        _public_root(options.public_url)
    profiles = [PROFILES[name] for name in options.profiles]
    taken = {"gzip": any(profile.takes_gzip for profile in profiles)}
    if isinstance(options, CrawlOptions):
        extensions = any(profile.takes_extensions for profile in profiles)
        taken |= dict.fromkeys(("images", "videos", "hreflang", "news"), extensions)
    for name in (name for name in taken if getattr(options, name)):
        if not taken[name]:
            message = _("--{option} is for Google only. Add --profile google or --profile both.")
            raise UsageError(message.format(option=name))
        if options.format == "txt":
            message = _("--{option} needs XML files. Use --format xml or --format both.")
            raise UsageError(message.format(option=name))


def check_folders(output: Path, state_folder: Path) -> None:
    """Makes no folder and leaves no file."""
    public = Path(os.path.realpath(output))
    if Path(os.path.realpath(state_folder)).is_relative_to(public):
        message = _(
            "The state folder {state} is inside the output folder {output}, where anyone could "
            "download it. Choose a folder outside with --state."
        )
        raise UsageError(message.format(state=state_folder, output=output))
    nearest = next(path for path in (output, *output.absolute().parents) if os.path.lexists(path))
    with writing_output(output), tempfile.TemporaryFile(dir=nearest, prefix=".sitecomb-"):
        pass


def _public_root(typed: str) -> str:
    from crawler.urls.resolve import absolute

    url = absolute(typed.strip())
    # The address is not repeated here, since it may hold a password.
    if not url or "?" in url or "#" in typed or "@" in urlsplit(url).netloc:
        raise UsageError(
            _(
                "--public-url must be an http or https address with no password, query or "
                "fragment, such as https://example.com/maps/."
            )
        )
    if urlsplit(url).path.lower().endswith((".xml", ".txt", ".gz")):
        message = _("--public-url names the folder, not a file in it. Use {folder}.")
        raise UsageError(message.format(folder=url.rpartition("/")[0] + "/"))
    return url.rstrip("/") + "/"
