"""Answers for `Site.routes`."""

import random

from tests.support.site import Answer

_CHARACTERS = (
    "春夏秋冬山川湖海风雨云雪花草树木鸟兽鱼虫东南西北"
    "读写听说问答来往开关远近高低新旧茶米油盐书画琴棋"
)


def prose(seed, sentences=14):
    """Text that depends on `seed` alone, and shares no sentence with another seed's."""
    dice = random.Random(repr(seed))
    return "".join("".join(dice.choices(_CHARACTERS, k=17)) + "。" for _ in range(sentences))


def html(*links, text, title="示例", head="", body="", charset="utf-8"):
    """`links` go into href as they are; `head` and `body` are more markup."""
    anchors = " ".join(f'<a href="{link}">更多</a>' for link in links)
    return (
        f'<!doctype html>\n<html><head><meta charset="{charset}"><title>{title}</title>{head}'
        f"</head>\n<body><main><p>{text}</p>\n{anchors}</main>{body}</body></html>\n"
    )


def page(*links, text=None, charset="utf-8", status=200, headers=None, delay=0, **markup):
    """An HTML page with prose of its own, unless `text` is given. `markup` is as for `html`."""

    def answer(visit):
        words = prose(visit.target) if text is None else text
        source = html(*links, text=words, charset=charset, **markup).encode(charset)
        return Answer(source, status, {"Content-Type": "text/html", **(headers or {})}, delay)

    return answer


def file(body, content_type="text/plain", headers=None):
    """Any body with status 200: a robots.txt, an image, HTML written by hand."""
    return Answer(body, 200, {"Content-Type": content_type, **(headers or {})})


def error(status, headers=None):
    headers = {"Content-Type": "text/html", **(headers or {})}
    return Answer(f"<h1>Status {status}</h1>", status, headers)


def redirect(location, status=301, headers=None):
    return Answer(b"", status, {"Location": location, **(headers or {})})


def sitemap(*urls):
    entries = "".join(f"<url><loc>{url}</loc></url>\n" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return file(f'<urlset xmlns="{namespace}">\n{entries}</urlset>', "application/xml")


def in_turn(*answers):
    """One answer for each request, and the last one from then on."""
    waiting = list(answers)
    return lambda _visit: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def articles(count, **options):
    """The routes of a home page that links to /post/0 ... /post/COUNT-1."""
    paths = [f"/post/{number}" for number in range(count)]
    return {"/": page(*paths)} | dict.fromkeys(paths, page("/", **options))
