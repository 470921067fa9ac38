"""A page reads the same whether or not its menu was met before."""

import pytest

from crawler.page.markup import read_markup
from crawler.page.read import read_page

URL = "http://site.test/a/b"
ITEMS = "".join(f'<li><a href="/栏目/{n}">栏目 {n}</a></li>' for n in range(60))
STORY = "<header>Standfirst</header><p>Story <a href='/after'>more</a></p>"


def page(inside="", before="", after="", charset="utf-8"):
    return (
        f'<html><head><meta charset="{charset}"></head><body><a href="/before">x</a>'
        f"{before}<nav class=menu><ul>{ITEMS}</ul>{inside}</nav>{after}{STORY}</body></html>"
    ).encode(charset)


PAGES = {
    "plain": page(),
    "gbk": page(charset="gbk"),
    "nofollow": page('<a rel="nofollow" href="/no">x</a>'),
    "in a comment": page("1", "<!--", "-->"),
    "in a script": page("2", "<script>x = `", "`</script>"),
    "in a textarea": page("3", "<textarea>", "</textarea>"),
    "opens a comment": page("<!--", after='<a href="/hidden">x</a>-->'),
    "opens a script": page("<script>'", after="<a href=/hidden>'</script>"),
    "nested": page("<nav>inner", after="outer</nav>"),
    "closes a box": page("</div>", '<div class="sidebar">', "<p>Text</p></div>"),
    "holds noindex": page('<meta name="robots" content="noindex">'),
    "holds the base": page(f'<base href="{URL}">', after='<base href="/other/">'),
    "holds the title": page("<title>Late</title>"),
    "holds the header": page('<div class="header">Site</div>'),
    "holds main": page("<main>Content</main>"),
    "holds a date": page('<script type="application/ld+json">{"pubDate":"2020-01-02"}</script>'),
}


@pytest.mark.parametrize("body", PAGES.values(), ids=PAGES)
def test_later_readings_equal_the_first(body):
    first, *later = (read_page(body, URL, {}, now=1.8e9) for _ in range(3))
    assert later == [first, first]


def test_a_repeated_menu_is_not_parsed_again_yet_its_links_keep_their_place():
    body = page("<a href=/last>x</a>")
    assert read_markup(body, URL, "UTF-8")[1] == body
    markup, shorter = read_markup(body, URL, "UTF-8")
    assert len(shorter) < len(body) // 5
    assert markup.hrefs == ["/before", *(f"/栏目/{n}" for n in range(60)), "/last", "/after"]


def test_an_edited_menu_shows_its_new_link():
    for href in ("/old", "/old", "/old", "/new"):
        assert href in read_page(page(f"<a href={href}>x</a>"), URL, {}, now=1.8e9).hrefs
