import random

import pytest

from crawler.site.families import family_of, is_next_page, section_of
from crawler.urls.globs import Glob

SITE = "http://site.test"


@pytest.mark.parametrize(
    ("target", "family", "section"),
    [
        ("/", "/", "/"),
        ("/about", "/*", "/*"),
        ("/news/2024/17.html", "/news/*/*.html", "/news/*"),
        ("/thread-101-1-1.html", "/thread-*.html", "/thread-*.html"),
        ("/tags/%E8%8C%B6/page/2/", "/tags/*/page/*/", "/tags/*"),
        ("/?p=5", "/?p=*", "/?*"),
        ("/f.php?mod=view&tid=1", "/f.php?mod=view&tid=*", "/f.php?mod=view*"),
        ("/?company/4.html", "/?company/*.html", "/?company*"),
        ("/?product_2&tag=a", "/?product_*&tag=*", "/?product*"),
    ],
)
def test_families(target, family, section):
    assert (family_of(SITE + target), section_of(SITE + target)) == (family, section)


def test_a_family_is_a_glob_that_covers_its_members():
    chance = random.Random(1)
    pieces = ["/", "/", "?", "&", "=", "-", "_", ".", "a", "mod", "list", "12", "0", "%E8", ".html"]
    for _ in range(1500):
        url = f"{SITE}/{''.join(chance.choices(pieces, k=chance.randrange(14)))}"
        for pattern in (family_of(url), section_of(url)):
            assert Glob(pattern, SITE).matches(url), (pattern, url)


@pytest.mark.parametrize(
    ("one", "other", "is_next"),
    [
        ("/news?cursor=a1", "/news?cursor=b2", True),
        ("/list_3_1.html", "/list_3_2.html", True),
        ("/shop?size=1", "/shop?size=1&page=2", True),
        ("/shop?size=1", "/shop?size=1&brand=2", False),
        ("/shop?size=1&brand=2", "/shop?size=2&brand=2", False),
    ],
)
def test_next_pages(one, other, is_next):
    assert is_next_page(SITE + one, SITE + other) is is_next
