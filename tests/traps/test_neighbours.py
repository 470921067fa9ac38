"""Real pages that look like a trap's, or lie beside one, are all listed."""

import random
import re

import pytest

from crawler.traps import shown
from tests.support.pages import prose
from tests.traps.sites import MENU, Page, Site


def name(seed, length=4):
    dice = random.Random(f"name {seed}")
    return "".join(chr(dice.randrange(0x4E00, 0x8000)) for _ in range(length))


def picture(seed):
    return f"<img src=/up/{name(seed).encode().hex()}.jpg>"


def endless_next(script, title):
    """Every id has a page, which is empty and links to the next."""

    def other(target):
        number = int(re.fullmatch(rf"{re.escape(script)}(\d+)", target)[1])
        return Page("", [*MENU, f"{script}{number + 1}"], title=title)

    return other


def videos(heading):
    kind, paths = Site([]), [f"/play/{n}.html" for n in range(400)]
    for n, path in enumerate(paths):
        title = f"{name(n)}在线观看_高清完整版免费播放_星辰影视网"
        body = f"<h1>{name(n)}</h1>" * heading + f"<script>play({n})</script>"
        kind.pages[path] = Page("", MENU, title=title, body=body)
    kind.paginate("/list/{}.html".format, paths, 20)
    return kind


def photos():
    kind = Site(["/show?id=1"], endless_next("/show?id=", "图库"))
    topics = kind.articles(f"/topic/{n}" for n in range(30))
    kind.pages["/"].hrefs += topics
    for n in range(1, 61):
        links = [*MENU, *random.Random(n).sample(topics, 8), f"?id={n + 1}"]
        body = f"{picture(n)}<p class=s>{name(-n, 20)}</p>"
        kind.pages[f"/show?id={n}"] = Page("", links, title=name(n, 8), body=body)
    return kind


def subcategories():
    kind = Site(["/list?cat=900"], endless_next("/list?cat=", "商店"))
    for n in range(1, 5):
        items = kind.articles(f"/item/{n * 100 + k}" for k in range(20))
        below = [f"/list?cat={100 + n * 10 + k}" for k in range(4)]
        kind.pages[f"/list?cat={n}"] = Page("", MENU + below + items, title=name(n))
        kind.pages["/"].hrefs.append(f"/list?cat={n}")
        for k, path in enumerate(below):
            kind.pages[path] = Page(name(path, 30), MENU + items[k::4], title=name((n, k)))
    return kind


@pytest.mark.parametrize(
    "build",
    [lambda: videos(heading=True), lambda: videos(heading=False), photos, subcategories],
    ids=["videos", "videos with only a title", "photos", "subcategories"],
)
def test_pages_with_little_text(site, crawl, build):
    (kind := build()).serve(site)
    crawl()
    assert not kind.pages.keys() - crawl.listed()


def test_categories_reach_further_back_than_the_list_of_all(site, crawl):
    kind = Site(["/news?page=1"])
    posts = kind.articles(f"/show?id={n}" for n in range(600))
    pager = [f"/news?page={n}" for n in range(1, 25)]
    for n, path in enumerate(pager):
        kind.pages[path] = Page("", MENU + pager + posts[n * 20 : n * 20 + 20])
    for cat in range(30):
        kind.paginate(lambda n, cat=cat: f"/news?cat={cat + 1}&page={n}", posts[cat::30], 2)
    kind.serve(site)
    crawl()
    assert not set(posts) - crawl.listed()


def test_a_list_is_longer_than_what_is_remembered_of_it(site, crawl, monkeypatch):
    monkeypatch.setattr(shown, "_MOST_LINKS", 4000)
    kind = Site([])
    posts = kind.articles(f"/news/{n}.html" for n in range(900))
    kind.pages["/"].hrefs += posts
    kind.paginate("/news/page-{}.html".format, posts[100:], 2, extra=lambda: posts[:100])
    kind.serve(site)
    crawl()
    assert not kind.pages.keys() - crawl.listed()


def test_a_product_with_two_addresses_and_its_lists_title_is_listed_once(site, crawl):
    products = [f"/product?id={n}" for n in range(1, 11)]
    kind = Site(["/product", *(f"{path}&class=1" for path in products[:5])])
    news = kind.articles(f"/news/{n}" for n in range(40))
    kind.pages["/"].hrefs += news
    kind.pages["/product"] = Page("", MENU + news[:3] + products, title="产品中心")
    for path in products:
        kind.pages[path] = Page(
            name(path, 26), MENU + news[:3], title="产品中心", body=picture(path)
        )
    kind.other = lambda target: kind.pages[target.removesuffix("&class=1")]
    kind.serve(site)
    crawl()
    listed = [path.removesuffix("&class=1") for path in crawl.listed() if "?id=" in path]
    assert sorted(listed) == sorted(products)


def test_threads_grow_in_the_script_of_an_endless_calendar(site, crawl):
    def calendar(target):
        found = re.fullmatch(r"/\?month=(\d+)((?:&\w+=1)*)", target)
        month, chosen = found[1], found[2]
        near = [f"?month={int(month) + step}{chosen}" for step in (-1, 1)]
        filters = [each for each in ("room", "kind", "who", "city", "free") if each not in chosen]
        return Page("没有活动", [*MENU, *near, *(f"{target}&{each}=1" for each in filters)])

    def write_threads(pages):
        for topic in range(10):
            paths = [f"/?topic={topic}" + f"&page={n}" * (n > 1) for n in range(1, pages + 1)]
            for n, path in enumerate(paths):
                posts = (
                    f"<li><a href=/about>我</a><p>{prose((path, k), 4)}</li>" for k in range(5)
                )
                links, body = MENU + paths[n + 1 : n + 2], f"<ol>{''.join(posts)}</ol>"
                kind.pages[path] = Page("", links, title=name(topic, 10), body=body)

    kind = Site(["/?month=5000", *(f"/?topic={topic}" for topic in range(10))], calendar)
    kind.serve(site)
    write_threads(1)
    assert list(crawl().traps) == ["/?month=*"]
    write_threads(8)
    crawl(1)
    assert not kind.pages.keys() - crawl.listed()
