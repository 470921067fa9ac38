"""No markup makes a tree, or the work on it, grow out of bounds."""

import tracemalloc

import pytest

from crawler.page.read import read_page
from crawler.page.tree import PIECE, parse_page

HEADERS = {"content-type": "text/html; charset=utf-8"}


def read(html):
    return read_page(html.encode(), "http://site.test/", HEADERS, now=1_750_000_000)


def elements_by_tree(html):
    first, rest = parse_page(html.encode(), HEADERS)
    return [sum(1 for _ in tree.iter_elements()) for tree in (first, *rest)]


def test_unclosed_formatting_does_not_multiply_a_tree():
    html = "<p>" + "".join(f"<b id={n}>" for n in range(400)) + "<p>x" * 20_000
    assert max(elements_by_tree(html)) < 1_000_000
    assert read(html + "<a href=/last>last</a>").hrefs == ["/last"]


@pytest.mark.parametrize(
    "row", ["<tr><td><b id={n}>{n}</b>", "<tr><td><font size=2>{n}"], ids=["closed", "unclosed"]
)
def test_a_long_table_is_one_tree(row):
    html = "<table>" + "".join(row.format(n=n) for n in range(20_000))
    assert len(elements_by_tree(html)) == 1


def test_later_trees_are_small_beside_the_first():
    first, *rest = elements_by_tree("<p>some words" * (PIECE // 8))
    assert 4 * max(rest) < first


def test_the_deepest_nesting_is_read():
    page = read("<div>" * 20_000 + "<p>words<img src=a.jpg><a href=/deep>deep</a>")
    assert page.hrefs == ["/deep"]
    assert page.content.text.startswith("words")


def test_nested_headings_do_not_each_copy_the_text():
    html = "<title>Index of /</title>" + "<h1><div>" * 200 + "word " * 20_000
    tracemalloc.start()
    try:
        assert not read(html).is_directory
        assert tracemalloc.get_traced_memory()[1] < 100 * len(html)
    finally:
        tracemalloc.stop()
