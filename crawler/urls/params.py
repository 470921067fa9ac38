"""The parameters that name a visitor or a campaign, and never a page."""

import re
from collections.abc import Callable

_TRACKING = """
    utm_[^=&]* mtm_[^=&]* pk_(?:campaign|kwd|keyword|source|medium|content|cid)
    gclid gclsrc dclid gbraid wbraid gad_source gad_campaignid srsltid _ga _gl
    fbclid igshid msclkid yclid ysclid ttclid twclid li_fat_id mc_cid mc_eid mkt_tok
    _hsenc _hsmi __hstc __hssc __hsfp
    bd_vid hmsr hmpl hmmd hmcu hmkw hmci sg_vid qhclickid qz_gdt gdt_vid
    spm spm_id_from vd_source ali_trackid isappinstalled
"""
_SESSIONS = "phpsessid jsessionid aspsessionid[a-z]* asp.net_sessionid cfid cftoken oscsid zenid"
_NAMES = "|".join((_TRACKING + _SESSIONS).split())
_NOISE = rf"(?:(?:{_NAMES})(?:=|&|\Z)|from=(?:timeline|singlemessage|groupmessage)(?:&|\Z))"
PRESUMED_SESSION = r"(?i:sid=[0-9a-f]{32}|sess(?:ion)?_?id=[0-9a-z]{24,64})(?:&|\Z)"
"""Some sites give their pages such ids. A crawl checks that: see `urls.learned`."""
_NOISY_PARAM = re.compile(_NOISE)
_NOISY_QUERY = re.compile("&" + _NOISE)
_IS_PRESUMED_SESSION = re.compile(PRESUMED_SESSION).match
# Java's path parameter, and the folder that ASP.NET adds for clients without cookies.
# After dots it stays, or what is left would climb out of the folder.
_PATH_SESSION = re.compile(
    r"(?<!\.)(?<!%2e);jsessionid=[^/;]*|/\(S\([a-z0-9]{24}\)\)(?=/)", re.IGNORECASE
)


def is_noise(param: str) -> bool:
    """Whether a "name=value" pair is a tracking parameter or a session id."""
    return _NOISY_PARAM.match(param.lower()) is not None


def without_noise(url: str) -> str:
    """Where there is no site to ask, what looks like a session id goes too."""
    url = without_sure_noise(url)
    return without_params(url, _IS_PRESUMED_SESSION) if "?" in url else url


def without_sure_noise(url: str, unwanted: Callable[[str], bool] = is_noise) -> str:
    """Drop session ids from the path, and the `unwanted` pairs from the query."""
    path, mark, query = url.partition("?")
    if ";" in path or "(" in path:
        url = _PATH_SESSION.sub("", path) + mark + query
    if not query or (unwanted is is_noise and not _NOISY_QUERY.search("&" + query.lower())):
        return url
    return without_params(url, unwanted)


def without_params(url: str, unwanted: Callable[[str], object]) -> str:
    """Drop some "name=value" pairs. The others keep their order and spelling."""
    path, _, query = url.partition("?")
    params = query.split("&")
    kept = [param for param in params if not unwanted(param)]
    if len(kept) == len(params):
        return url
    query = "&".join(filter(None, kept))
    return f"{path}?{query}" if query else path
