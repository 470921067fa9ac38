"""The fingerprint follows a page's own content, and nothing else."""

import pytest

from crawler.page.read import read_page

STORY = "<p>市图书馆下月起延长开放时间，周末增设儿童专场，读者可凭身份证免费办理借阅证。</p>" * 2


def read(body, title="Library"):
    html = f"<html><head><title>{title}</title></head><body>{body}</body></html>"
    return read_page(html.encode(), "http://site.test/a", {}, now=1_800_000_000)


NOISE = [
    ("<span>阅读 {}</span>", "12", "98765"),
    ("<p>作者：小编 点击：{}次 来源：本站</p>", "12", "13"),
    ("<div><small>点击:</small>{}<small>次</small></div>", "12", "13"),
    ("<td><span>查看:</span> <span>{0}</span><span>|</span>回复: <b>{0}</b></td>", "7", "8"),
    ("<p>浏览量&nbsp;{}</p>", "9,999", "1.2万"),
    ("<p>已有 <b>{}</b> 人阅读</p>", "1", "2"),
    ("<p>本文已被阅读 {} 次。</p>", "1", "2"),
    ("<p>阅读({0}) 评论({0})</p>", "1", "2"),
    ("<p>时间:2024-03-01来源:本站浏览:{}</p>", "1", "2"),
    ("<p>您是本站第 <b>{}</b> 位访客</p>", "1", "2"),
    ("<p>当前在线 {} 人</p>", "1", "2"),
    ("<p>By Admin | {} views | News</p>", "999", "1.2k"),
    ("<p>{0} views, {0} likes</p>", "3", "4"),
    ("<p>Views: {}</p>", "3", "4"),
    ("<p>Filed under News · {}</p>", "No comments", "1 comment"),
    ("<p>This page has been viewed {} times.</p>", "3", "4"),
    ("<p>You are visitor number {}</p>", "3", "4"),
    ("<dl><dt>Views</dt><dd>{}</dd></dl>", "3", "4"),
    ("<div>{0}</div><div>阅读</div><div>{0}</div><div>评论</div>", "3", "4"),
    ('<p>Admin <i class="fa fa-eye"></i> {}</p>', "3", "4"),
    ('<p>Admin <a href="#c">评论</a>({})</p>', "3", "4"),
    ('<span id="hits">{}</span>', "3", "4"),
    ("<p>" + "很长的正文，" * 20 + "<span>阅读 {}</span></p>", "3", "4"),
    ("<p>Posted {} by Admin</p>", "3 minutes ago", "an hour ago"),
    ("<p>Updated {}.</p>", "just now", "2 days ago"),
    ("<time>{}</time>", "刚刚", "5分钟前"),
    ("<em>发表于 <span>{}</span></em>", "3&nbsp;天前", "2024-3-1 09:15"),
    ("<p>当前时间：{}</p>", "2025-01-01 09:00", "2025-01-02 10:30"),
    ("<p>今天是{}</p>", "2025年1月1日 星期三", "2025年1月2日 星期四"),
    ("<p>Today is {}</p>", "Friday, January 31, 2025", "Saturday, February 1, 2025"),
    ("<div>{}</div>", "Wed Jan  1 09:00:00 2025", "Thu Feb 13 10:11:12 2025"),
    ("<div>{}</div>", "2025-01-01T09:00:00.123456+00:00", "2025-01-02T10:00:01.5+00:00"),
    ("<div>{}</div>", "Wed, 01 Jan 2025 09:00:00 GMT", "Thu, 13 Feb 2025 10:11:12 GMT"),
    ("<p>Processed in 0.0{0} second(s), {0} queries.</p>", "12", "34"),
    ("<p>{0} queries in 0.{0} seconds</p>", "12", "34"),
    ("<p>Page generated in {} ms</p>", "12", "34"),
    ("<p>页面执行时间：0.{0}秒，查询 {0} 次</p>", "12", "34"),
    ("<p>本站已运行 {} 天</p>", "12", "13"),
    ("<p>Copyright © 2009-{} Library</p>", "2025", "2026"),
    ("<p>Request ID: {}</p>", "9f8e7d", "a1b2c3"),
    ("<li>下一篇：{}</li>", "没有了", '<a href="/b">新文章</a>'),
    ("<aside>{}</aside>", "one", "two"),
    ("<nav><div>{}</div></nav>", "one", "two"),
    ("<header><p>{}</p></header>", "one", "two"),
    ('<DIV CLASS="col sideBar"><div>x</div><p>{}</p></DIV>', "one", "two"),
    ('<div id="sidebar-right"><h1 class="widget-title">New</h1>{}</div>', "one", "two"),
    ('<div role="complementary">{}</div>', "one", "two"),
    ('<div class="pright"><dl><dd>{}</dd></dl></div>', "one", "two"),
    ("<table><tr><td class=sider>{}</td></tr></table>", "one", "two"),
    ('<font class="jammer">{}</font>', "x9(", "k&2"),
    ('<div class="ad-slot"><img src="/{0}.jpg">{0}</div>', "one", "two"),
    ('<a href="http://shop.test/"><img src="/{}.jpg"></a>', "one", "two"),
    ("<ul>{}</ul>", '<li><a href="/1">甲</a> 03-01', '<li>1. <a href="/2">乙</a> (7)<li>' * 2),
    ('<table><tr><td><a href="/1">甲</a></td><td>{}</td></table>', "2024-03-01", "2024-04-02"),
    ('<script nonce="{0}" src="/app.{0}.js">x="<p>{0}"</script><!-- {0} -->', "a1", "b2"),
    ('<div title="a > b" data-nonce="{0}" x><input value="{0}"></div>', "a1", "b2"),
    ('<img src="/photo.jpg?{0}"><img src="/show.php?id=4&t={0}">', "1", "2"),
    ("<p>one{}two</p>", " ", "\r\n    "),
]

EDITS = [
    ('<span class="price">¥{}</span>', "99", "89"),
    ("<p>{}</p>", "99", "89"),
    ("<p>价格：{}元 | 阅读 12</p>", "99", "89"),
    ('<li><a href="/w">Widget</a> {}</li>', "9.90", "8.90"),
    ("<table><td>Price</td><td>{}</td><td>Views</td><td>12</td></table>", "99", "89"),
    ("<table><td>5</td><td>{}</td><td>6</td></table>", "5", "6"),
    ("<p>The museum had {} visitors.</p>", "300", "400"),
    ("<p>It had <b>{}</b> visitors, which was a record.</p>", "300", "400"),
    ("<p>每人每年阅读 {} 本书</p>", "12", "13"),
    ("<p>The town was founded {} years ago by miners.</p>", "90", "95"),
    ("<p>他在{}年前来到这里</p>", "3", "4"),
    ("<p>Open today {}:00-17:00</p>", "9", "10"),
    ("<p>会议于2025年3月{}日 14:00 举行</p>", "1", "2"),
    ("<p>Download {}</p>", "3.1", "3.2"),
    ("<p>The shop is {}.</p>", "open", "shut"),
    ('<img src="/{}.jpg">', "one", "two"),
    ('<img src="/show.php?id={}">', "1", "2"),
    ('<img src="/loading.gif" data-src="/{}.jpg">', "one", "two"),
    ('<a href="/{0}.jpg"><img src="/{0}-small.jpg"></a>', "one", "two"),
    ('<iframe src="/player/{}"></iframe>', "one", "two"),
    ('<div class="wrap has-sidebar">{}</div>', "one", "two"),
    ('<div class="content-sidebar-wrap">{}</div>', "one", "two"),
    ('<div class="page sidebar"><h1>Title</h1>{}</div>', "one", "two"),
    ('<div class="widget Blog"><div class="post-body">{}</div></div>', "one", "two"),
    ('<div class="elementor-widget-container">{}</div>', "one", "two"),
    ('<div class="menu">Noodles {}</div>', "12", "14"),
    ('<div class="card-footer">${}</div>', "12", "14"),
    ('<form id="aspnetForm"><table><tr><td>{}</table></form>', "one", "two"),
    ("<nav><p>never closed<p>{}", "one", "two"),
    ('<a name="top"><p>{}</p></a>', "one", "two"),
    ("<script>t='<main>'</script>{}<script>t='<main>x</main>'</script>", "one", "two"),
]


@pytest.mark.parametrize(("form", "before", "after"), NOISE)
def test_noise_is_ignored(form, before, after):
    assert read(STORY + form.format(before)).fingerprint == (
        read(STORY + form.format(after)).fingerprint
    )


@pytest.mark.parametrize(("form", "before", "after"), EDITS)
def test_edits_are_seen(form, before, after):
    assert read(STORY + form.format(before)).fingerprint != (
        read(STORY + form.format(after)).fingerprint
    )


@pytest.mark.parametrize(
    "main", ["<main>{}</main>", '<div role="main">{}</div>', "<MAIN>{}</MAIN>"]
)
def test_only_main_counts_where_there_is_one(main):
    def fingerprint(inside, outside):
        return read(f"{outside}{main.format(inside)}<p>{outside}</p>").fingerprint

    assert fingerprint("story", "one") == fingerprint("story", "two") != fingerprint("tale", "one")


def test_wrapper_named_like_a_sidebar_keeps_the_content():
    def fingerprint(word, side):
        inner = f'<div>{STORY}{word}</div><div id="sidebar">{side}</div>'
        return read(f'<div class="right-sidebar">{inner}</div>').fingerprint

    assert fingerprint("a", "x") == fingerprint("a", "y") != fingerprint("b", "x")


def test_title_is_content():
    assert read(STORY, "One").fingerprint != read(STORY, "Two").fingerprint


def test_length_counts_link_text_but_not_the_template():
    assert (
        read('<nav>menu</nav><p>ab c</p><a href="/x">de</a><script>f()</script>').text_length == 5
    )


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("第 5 月：暂无活动", "第 -12 月：暂无活动", True),
        ("No events on Friday, March 3rd", "No events on Monday, May 21st", True),
        ("三月 星期一 无活动", "十二月 星期日 无活动", True),
        ("Your key is a8f3-k2x9", "Your key is zq01_77ab", True),
        ("No events", "Two concerts", False),
        ("暂无活动", "新年音乐会", False),
        ('<img src="/1.jpg">', '<img src="/2.jpg">', False),
        ('<a href="?id=2"><img src="/1.jpg"></a>', '<a href="?id=3"><img src="/2.jpg"></a>', False),
        (
            '<a href="/1"><img src="/1.jpg"></a>' * 9,
            '<a href="/2"><img src="/2.jpg"></a>' * 9,
            True,
        ),
    ],
)
def test_sketch_is_equal_for_pages_of_one_mould(one, other, same):
    assert (read(one).sketch == read(other).sketch) is same
