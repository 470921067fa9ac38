"""What is collected for Google's sitemap extensions."""

import json

import pytest

from crawler.page.read import read_page
from crawler.page.times import parse_time

SITE = "http://site.test"


def extras(html, wanted=True, **headers):
    return read_page(html.encode(), f"{SITE}/a/", headers, now=1.8e9, extras=wanted).extras


def ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def test_nothing_unless_asked():
    assert extras("<img src=a.jpg>", wanted=False) == {}


@pytest.mark.parametrize(
    ("html", "paths"),
    [
        ('<IMG SRC="b.jpg?w=1&amp;h=2"><img src="/a/b.jpg?w=1&h=2"/>', ["/a/b.jpg?w=1&h=2"]),
        ('<img src="data:image/gif;base64,R0" data-src="/b.jpg" width=1>', ["/b.jpg"]),
        ('<img src="/img/loading.gif"><noscript><img src="/b.jpg"></noscript>', ["/b.jpg"]),
        ('<img srcset="/s.jpg 480w, /c,d.jpg 1200w,/m.jpg 800w">', ["/c,d.jpg"]),
        ('<picture><source srcset="/b.webp 2x"><img alt=x></picture>', ["/b.webp"]),
        ('<picture><source srcset="/b.webp"><img src="/b.jpg"></picture>', ["/b.jpg"]),
        ('<img src="/t.gif" width="1" height="1"><img src="/logo.png"><iframe src=/f>', []),
        ('<header><img src="/top.jpg"></header><footer><img src="/qr.jpg"></footer>', []),
        ("".join(f"<img src=/{n}.jpg>" for n in range(1001)), [f"/{n}.jpg" for n in range(1000)]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_images(html, paths):
    assert extras(html).get("images", []) == [SITE + path for path in paths]


VIDEO = {"name": "Tour", "description": "A walk", "thumbnailUrl": "/t.jpg", "contentUrl": "/v.mp4"}
ENTRY = {
    "title": "Tour",
    "description": "A walk",
    "thumbnail": f"{SITE}/t.jpg",
    "content": f"{SITE}/v.mp4",
}


def test_video_in_json_ld():
    video = VIDEO | {"@type": "VideoObject", "duration": "PT1M5S", "uploadDate": "2024-03-01"}
    assert extras(ld({"@type": "Article", "video": [video]}))["videos"] == [
        ENTRY | {"duration": 65, "published": parse_time("2024-03-01")}
    ]


def test_video_in_microdata_or_open_graph():
    metas = "".join(f'<meta itemprop="{key}" content="{value}">' for key, value in VIDEO.items())
    assert extras(f'<div itemtype="https://schema.org/VideoObject">{metas}')["videos"] == [ENTRY]
    told = zip(("title", "description", "image", "video"), VIDEO.values(), strict=True)
    metas = "".join(f'<meta property="og:{key}" content="{value}">' for key, value in told)
    assert extras(metas)["videos"] == [ENTRY]


@pytest.mark.parametrize("lacking", VIDEO)
def test_incomplete_video_is_left_out(lacking):
    assert extras(ld(VIDEO | {"@type": "VideoObject", lacking: ""})) == {}


def test_alternates():
    codes = {"zh-Hans": "/zh", "x-default": "/", "english": "/e", "en_US": "/u"}
    html = "".join(f'<link rel=alternate hreflang="{c}" href="{h}">' for c, h in codes.items())
    assert extras(html, link='</de>; rel="alternate"; hreflang="de"')["alternates"] == {
        "zh-hans": f"{SITE}/zh",
        "x-default": f"{SITE}/",
        "de": f"{SITE}/de",
    }


@pytest.mark.parametrize(
    ("lang", "language"), [("zh", "zh-cn"), ("zh-Hant-HK", "zh-tw"), ("en-GB", "en"), ("", "zh-cn")]
)
def test_news(lang, language):
    story = {"@type": "NewsArticle", "headline": "开馆", "datePublished": "2024-03-01"}
    assert extras(f'<html lang="{lang}"><title>开馆 - 站点</title>{ld(story)}')["news"] == {
        "title": "开馆",
        "language": language,
    }
