"""From a URL as someone typed it to the URL as the store spells it."""

from itertools import product
from typing import NamedTuple

from crawler.store import evidence, pages
from crawler.store.database import Database
from crawler.urls.escapes import comparable
from crawler.urls.globs import spellings
from crawler.urls.resolve import absolute
from crawler.urls.rules import UrlRules
from crawler.urls.site import host_of, origin_of, parse_site, target_of, without_www


class Match(NamedTuple):
    url: str
    page_id: int | None
    in_scope: bool
    similar: list[str]
    """For an unknown URL, known ones that differ in the final slash or in capitals."""


def spellings_of(typed: str) -> list[str]:
    """The URLs that `typed` may stand for, the most literal first."""
    parsed = parse_site(typed).start_urls[0]
    # parse_site mends full-width punctuation, which a Chinese slug may really hold.
    texts = [typed, "https://" + typed.strip()]
    texts += [spelled for text in texts for spelled in spellings(text)]
    literal = [url for url in map(absolute, texts) if url and host_of(url) == host_of(parsed)]
    first = literal[:1] if literal and target_of(literal[0]) == target_of(parsed) else []
    return list(dict.fromkeys([*first, parsed, *literal]))


def match(db: Database, rules: UrlRules, urls: list[str]) -> Match:
    """`urls` come from `spellings_of`."""
    variants = _normalised(rules, _on_twin_origins(urls))
    url = rules.normalise(urls[0]) or urls[0]
    known = pages.find(db, [url, *variants])
    for spelled in (url, *variants):
        if spelled in known:
            return Match(spelled, known[spelled], True, [])
    twins = _normalised(rules, [_other_slash(url) for url in _on_twin_origins(urls)])
    found = evidence.in_any_case(db, variants + twins)
    same = set(map(comparable, variants))
    for spelled, page_id in found.items():
        if comparable(spelled) in same:
            return Match(spelled, page_id, True, [])
    return Match(url, None, rules.normalise(url) is not None, list(found))


def _on_twin_origins(urls: list[str]) -> list[str]:
    """A subdomain keeps the scheme and the www. that it was linked with."""
    host = without_www(host_of(urls[0]))
    origins = [origin_of(urls[0])]
    origins += [f"{scheme}://{www}{host}" for www in ("", "www.") for scheme in ("https", "http")]
    targets = [spelled for url in urls for spelled in (target_of(url), comparable(target_of(url)))]
    return [origin + target for origin, target in product(origins, targets)]


def _normalised(rules: UrlRules, urls: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(rules.normalise, urls))))


def _other_slash(url: str) -> str:
    path, mark, query = target_of(url).partition("?")
    return (
        origin_of(url)
        + (path.removesuffix("/") if path.endswith("/") else path + "/")
        + mark
        + query
    )
