"""Which published files hold a listed URL, without opening any."""

from bisect import bisect_right

from crawler.explain.records import Records
from crawler.exporters.profiles import PROFILES
from crawler.store.evidence import FilePosition, position_of
from crawler.summary import PublishedFile
from crawler.urls.rules import UrlRules
from crawler.urls.site import host_of, same_host


def files_holding(records: Records, rules: UrlRules, profile: str, url: str) -> list[PublishedFile]:
    """In each series, the last file that starts at or before the URL."""

    def position(url: str) -> FilePosition:
        # The site may have changed its scheme or its www. since the files were written.
        found = (position_of(records.db, profile, it) for it in (url, rules.normalise(url)) if it)
        return next(filter(None, found), FilePosition(0, 0, url))

    files = [file for file in records.files if file.profile == profile and file.first_url]
    files = [file for file in files if file.host == host_of(url)] or [
        file for file in files if same_host(file.first_url, url)
    ]
    as_txt = [file for file in files if file.kind == "part" and file.path.endswith(".txt")]
    is_long = PROFILES[profile].loc_length(url) > PROFILES[profile].max_loc
    kind = "long" if is_long else "part"
    others = [file for file in files if file.kind == kind and file not in as_txt]
    return [
        series[after - 1]
        for series in (others, as_txt)
        if (after := bisect_right(series, position(url), key=lambda file: position(file.first_url)))
    ]
