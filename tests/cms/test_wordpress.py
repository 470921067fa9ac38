"""What WordPress 6.1 does to a crawler, in small."""

import pytest

from tests.support.pages import file, page, prose, redirect, sitemap

BLOCK_POST = """<main class="wp-block-group"><h1 class="wp-block-post-title">春游</h1>
    <div class="entry-content wp-block-post-content"><p>明天去爬山{word}</p>{widget}</div>
    <div class="wp-block-comments"><h2 class="wp-block-comments-title">{n} 条回复</h2>
      <ol><li><img class="avatar" src="/face/{n}">
        <div class="wp-block-comment-content"><p>{comment}</p></div></li></ol></div></main>"""
CLASSIC_POST = """<main id="main"><article class="post tag-sidebar hentry">
    <header class="entry-header"><h1 class="entry-title">春游</h1></header>
    <div class="entry-content"><p>明天去爬山{word}</p>{widget}</div></article>
    <div id="comments" class="comments-area"><h2>{n} comments</h2><p>{comment}</p></div>
    <nav class="post-navigation"><a href="/?p={n}"><p>Next post</p><p>秋游{n}</p></a></nav>
    </main>"""
BARE_COMMENTS = """<div><h2>春游</h2><div class="entry"><p>明天去爬山{word}</p>{widget}</div>
    <h3 id="comments">{n}条回应：“春游”</h3><ol class="commentlist"><li>{comment}</li></ol></div>"""
EARLY_BLOCK_POST = """<main><div class="wp-block-post-content"><p>爬山{word}</p>{widget}</div>
    <div class="wp-block-post-comments"><h2>{n}条回应：“春游”</h2></div></main>"""
THEMES = {
    "block": BLOCK_POST,
    "early block": EARLY_BLOCK_POST,
    "classic": CLASSIC_POST,
    "bare comments": BARE_COMMENTS,
}
WIDGETS = """
    <ul class="wp-block-latest-posts__list wp-block-latest-posts"><li><a href="/?p={n}">新{n}</a>
      <time>十月 {n}, 2025</time></li></ul>
    <ul class="wp-block-archives"><li><a href="/?m=202510">2025年十月</a>&nbsp;({n})</li></ul>
    <div class="wp-block-calendar"><table><tr><td id="today">{n}</td></tr></table></div>"""


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_comments_and_other_posts_are_no_edit(site, crawl, theme):
    def lastmod(night, n, word):
        widget, comment = WIDGETS.format(n=n), prose(n, 1)
        body = theme.format(n=n, word=prose("trip") + word, widget=widget, comment=comment)
        site.routes = {"/": page("/?p=1"), "/?p=1": file(body, "text/html; charset=utf-8")}
        crawl(night)
        return crawl.lastmods()["/?p=1"]

    assert lastmod(0, 11, "吧") == lastmod(1, 12, "吧") != lastmod(1, 12, "吗")


def test_a_post_that_names_its_last_comment_page_as_canonical_is_listed(site, sitecomb):
    site.routes = {"/": page("/?p=5", "/trip/")}
    for post, comments in (("/?p=5", "/?p=5&cpage=3"), ("/trip/", "/trip/comment-page-3/")):
        site.routes[post] = site.routes[comments] = page(head=canonical(comments))
    sitecomb.crawl()
    assert sitecomb.listed() == {"/", "/?p=5", "/trip/"}


def test_with_plain_permalinks_the_sitemap_is_found_without_robots_txt(site, sitecomb):
    api = f'<{site.url("/index.php?rest_route=/")}>; rel="https://api.w.org/"'
    site.routes = {
        "/": page(headers={"Link": api}),
        "/?sitemap=index": sitemap(site.url("/?page_id=2")),
        "/?page_id=2": page(),
    }
    sitecomb.crawl()
    assert sitecomb.listed() == {"/", "/?page_id=2"}


def test_chinese_slugs_keep_their_lower_case_escapes_through_a_rename(site, sitecomb):
    old, new = "/%e6%98%a5%e6%b8%b8/", "/%e7%a7%8b%e6%b8%b8/"
    site.routes = {"/": page(old), old: page(head=canonical(old))}
    sitecomb.crawl()
    assert sitecomb.listed() == {"/", old}

    site.routes = {"/": page(new), old: redirect(new), new: page(head=canonical(new))}
    sitecomb.crawl()
    assert sitecomb.listed() == {"/", new}
    assert not sitecomb.lines("dead-links.txt")


def test_two_spellings_of_a_tag_stay_one_page_until_both_are_read_again(site, sitecomb):
    spellings = ("/?tag=%E6%98%A5", "/?tag=%e6%98%a5")
    site.routes = {"/": page(*spellings)} | dict.fromkeys(spellings, page(text="一篇文章"))
    sitecomb.crawl()
    site.routes |= dict.fromkeys(spellings, page(text="两篇文章"))
    sitecomb.crawl("--max-pages", 2)
    assert len(set(spellings) & set(site.targets)) == 1
    assert sitecomb.listed() == {"/", spellings[0]}

    site.routes[spellings[1]] = page(text="另一个页面")
    for _ in range(2):  # The first only ends the pass that was cut short.
        sitecomb.crawl()
    assert sitecomb.listed() == {"/", *spellings}
