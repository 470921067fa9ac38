"""The dates of a page taken alone."""

import json
from datetime import datetime

import pytest

from crawler.clock import BEIJING
from crawler.page.dates.candidates import unpack
from crawler.page.dates.written import find_dates
from crawler.page.read import read_page
from crawler.page.times import parse_time
from crawler.urls.rules import Selectors
from tests.support.pages import prose

NOW = parse_time("2025-06-01 12:00:00")
UTF_8 = {"content-type": "text/html; charset=utf-8"}
DAY, EARLIER = "2023-05-04", "2021-01-02"


def dates_of(body, head="", url="http://site.test/a/1", title="春茶上市_茶叶网", selector=None):
    html = f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    return read_page(html.encode(), url, UTF_8, now=NOW, selectors=Selectors(date=selector)).dates


def day(time):
    return time and f"{datetime.fromtimestamp(time, BEIJING):%Y-%m-%d}"


def lastmod(*args, **options):
    dates = dates_of(*args, **options)
    return day(dates.modified or dates.published)


def article(byline="", foot="", top="", after=""):
    text = "".join(f"<p>{prose(n)}</p>" for n in range(4))
    return (
        f'<div class="t"><a href="/">茶叶网</a>{top}</div>{"<div><a href=/c>栏目</a></div>" * 10}'
        f'<div class="c"><h1>春茶上市</h1><div class="b">{byline}</div>{text}{foot}</div>{after}'
    )


def teasers(row, count=4):
    rows = (row.format(n=n, day=f"2024-08-0{n + 1}", title=prose(n)[:15]) for n in range(count))
    return f"<ul>{''.join(rows)}</ul>"


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def ld(**data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("2023-5-4", "", "2023-05-04 00:00"),
        ("2023年05月04日 下午3:07", "", "2023-05-04 15:07"),
        ("2023 年 5 月 4 日 (星期四) 21:07", "", "2023-05-04 21:07"),
        ("2023-05-0409:30", "", "2023-05-04 09:30"),
        ("23-05-04 09:30", "zh", "2023-05-04 09:30"),
        ("5月 4, 2023", "zh", "2023-05-04 00:00"),
        ("五月 4th, 2023", "zh", "2023-05-04 00:00"),
        ("4 5 月, 2023", "zh", "2023-05-04 00:00"),
        ("May 4th, 2023 at 9:30 p.m.", "", "2023-05-04 21:30"),
        ("Thu, 4 May 2023 20:00 UTC", "", "2023-05-05 04:00"),
        ("4. Mai 2023 um 12:10 Uhr", "de", "2023-05-04 12:10"),
        ("1er août 2023", "fr", "2023-08-01 00:00"),
        ("4 de mayo de 2023", "es", "2023-05-04 00:00"),
        ("04.05.2023", "", "2023-05-04 00:00"),
        ("04/05/2023", "en-gb", "2023-05-04 00:00"),
        ("04/05/2023", "en-us", "2023-04-05 00:00"),
        ("04/25/2023", "", "2023-04-25 00:00"),
        ("04/05/2023", "en", None),
        ("2023-02-30", "", None),
        ("1.2.10", "de", None),
        ("10.12.20.1", "de", None),
        ("400-2023-05-0412", "zh", None),
        ("Room 4, 2023", "en", None),
        ("May 2023", "en", None),
    ],
)
def test_written_dates(text, language, expected):
    found = [date.time for date in find_dates(text, language)]
    assert found == ([parse_time(expected)] if expected else [])


@pytest.mark.parametrize(
    "body",
    [
        article(DAY),
        article(f"来源：本站 {DAY} 09:30 点击：7"),
        article("<span>发布时间：</span><span>2023年5月4日</span>"),
        article(f"作者：张三日期：{DAY}浏览：3"),
        article(f"作者：张三，{DAY}，阅读(3)"),
        article(f"作者：张三，来源：本站，时间：{DAY}"),
        article(f"发布：{EARLIER} 更新时间：{DAY}"),
        article(f"<span>发布于 {EARLIER}</span> <span>更新于 {DAY}</span>"),
        article(f"<span>{EARLIER} 发布</span> <span>{DAY} 修改</span>"),
        article(f"发布：{DAY} 更新：{EARLIER}"),
        article(f'<time datetime="{DAY}T09:00+08:00">五月</time>'),
        article(f'<time datetime="{DAY}"></time>'),
        article(f'<abbr class="published" title="{DAY}T09:00:00+08:00">周四</abbr>'),
        article(f'发表于 <span title="{DAY} 09:00">3&nbsp;天前</span>'),
        article("<b>04</b><b>May</b><b>2023</b>"),
        article("<b>2023</b><b>05-04</b>"),
        article("<b>04</b><b>2023.05</b>"),
        article("发布时间：23-05-04 09:30"),
        article('By <a href="/jo">Jo Bloggs</a> on Thursday, May 4, 2023 in News'),
        article(
            f"<table><tr><td>成文日期</td><td>{EARLIER}</td><td>发布日期</td><td>{DAY}</td></table>"
        ),
        article(f"发表于 {EARLIER}", foot="<i>本帖最后由 admin 于 2023-5-4 19:48 编辑</i>"),
        article(EARLIER, foot=f"<p>最后更新于 {DAY}</p>"),
        article(foot="<p>本文由 张三 于 2023年5月4日 发表，转载请注明出处。</p>"),
        article(
            foot="<p>This entry was posted on May 4, 2023 and is filed under tea and more.</p>"
        ),
        article(after="<ul><li>This page was last edited on 4 May 2023, at 09:30.</li></ul>"),
        article(foot=f'<span itemprop="datePublished" content="{DAY}">很久了</span>'),
        article(EARLIER, foot=f'<meta itemprop="dateModified" content="{DAY}">'),
        article(
            DAY, top="2025年6月1日 星期日", after=teasers('<li><a href="/{n}">{title}</a>{day}')
        ),
        article(DAY, after='<div id="comments"><p>更新于 2024-08-08</p></div>'),
        article(foot=f'<script>app({{"publishedAt":"{DAY}T09:00:00Z"}})</script>'),
        "<h1>春茶上市</h1>"
        + "".join(
            f"<div><em>发表于 {each} 09:00</em></div>{f'<p>{prose(each)}</p>' * 3}"
            for each in (DAY, "2023-06-01", "2023-07-01")
        ),
    ],
    ids=range(31),
)
def test_the_date_that_a_page_shows(body):
    assert lastmod(body) == DAY


@pytest.mark.parametrize(
    "body",
    [
        article(top="今天是 2025年6月1日"),
        article(top='<span class="date">2025-06-01</span>'),
        article(after="<div>2025-06-01</div>"),
        article(top=DAY),
        article("该厂于2023年5月4日投产，产量很大。"),
        article("该厂于<b>2023年5月4日</b>投产，产量很大。"),
        article("该标准发布于2023年5月4日，共有十章。"),
        article("The plant opened on May 4, 2023 and has grown ever since then."),
        article("The study was published on May 4, 2023 in a journal that few of us read."),
        article(f"上映：{DAY}"),
        article(f"{DAY} 至 2023-05-09"),
        article("时间：2023年5月4日 9:00 地点：礼堂"),
        article(f"活动时间：{DAY}"),
        article(f"报名截止：{DAY}"),
        article(f"Deadline: {DAY}"),
        article("发布时间：2031-01-01"),
        article("更新时间：2025-06-01 11:59:59"),
        article(
            after=f'<div class="comment-list"><time datetime="{DAY}">发表于 {DAY}</time></div>'
        ),
        article(after=f'<p>上一篇：<a href="/0">{prose(1)[:15]}</a> <i class="date">{DAY}</i></p>'),
        article(after=f'<div><h3><a href="/0">秋茶上市</a></h3>发布时间：{DAY}</div>'),
        article(teasers('<li><a href="/{n}">{title}</a><span class="date">{day}</span>')),
        article(teasers('<li><a href="/{n}">热门</a> {day}')),
        article(teasers('<li><a href="/{n}">{title}</a> 2024-08-08')),
        article(teasers('<li><h2><a href="/{n}">{title}</a></h2><p>发布时间：{day}</p>', count=1)),
        article(teasers("<li>{day} 开奖号码 1{n} 2{n}")),
        article(foot='<script>l([{"pubDate":"2023-05-04"},{"pubDate":"2023-05-05"}])</script>'),
    ],
    ids=range(26),
)
def test_dates_that_are_not_the_pages_own(body):
    assert lastmod(body) is None


@pytest.mark.parametrize(
    ("head", "modified", "published"),
    [
        (meta("PubDate", f"{DAY} 09:30"), None, DAY),
        (meta("DC.date.issued", EARLIER) + meta("dcterms.modified", DAY), DAY, EARLIER),
        (meta("og:updated_time", "1683165600"), DAY, None),
        (meta("publish_date", "Thu, 04 May 2023 07:45:02 GMT"), None, DAY),
        (meta("article:expiration_time", DAY), None, None),
        (ld(upDate=EARLIER, lrDate=DAY), DAY, None),
        (ld(datePublished=DAY, dateModified=EARLIER), None, DAY),
        (ld(datePublished=f"{DAY}T09:00", dateModified=DAY), DAY, DAY),
    ],
)
def test_markup(head, modified, published):
    dates = dates_of(article(), head)
    assert (day(dates.modified), day(dates.published)) == (modified, published)
    assert not dates.modified or dates.modified >= (dates.published or 0)


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("4周前 <i>(05-04)</i>", "2025-05-04"),
        ("10个月前 (08-01)", "2024-08-01"),
        ("比分 (05-04)", None),
    ],
)
def test_an_age_gives_the_year(byline, expected):
    assert lastmod(article(byline)) == expected


def test_markup_goes_before_the_byline_unless_its_name_is_vague():
    body = article(f"发布时间：{EARLIER}")
    assert lastmod(body, meta("article:published_time", DAY)) == DAY
    assert lastmod(body, meta("date", DAY)) == EARLIER


def test_the_address_vouches_for_a_bare_date_in_the_foot():
    body = article(foot=f"<p>{DAY}</p>")
    assert lastmod(body) is None
    assert lastmod(body, url="http://site.test/2023/05/04/tea") == DAY


def test_a_rule_selects_the_date():
    body = article(f"发布时间：{EARLIER}", foot=f"<p class=x>审核时间 {DAY}</p>")
    assert lastmod(body, ld(dateModified="2024-01-01"), selector="p.x") == DAY
    assert lastmod(body, selector="p.none") == EARLIER


def test_what_is_stored_is_short_and_holds_no_counter():
    packed = dates_of(article(f"阅读：1234 发布时间：\t{DAY} 09:30\n点击：7")).candidates
    (candidate,) = unpack(packed)
    assert (candidate.slot, candidate.text) == ("body > div.c > div.b", f"发布时间： {DAY} 09:30")
    assert len(packed.encode()) < 100


@pytest.mark.parametrize(
    "body",
    [
        "<p>2023-05-04" * 50_000,
        "<time datetime=2023-05-04>" * 20_000,
        "<b>2023 " * 20_000,
        "<p>" + "2023-05-04 " * 100_000,
        "<h1>春茶上市</h1>" * 20_000 + " " * 1_000_000 + "发布" * 100_000,
    ],
    ids=range(5),
)
def test_endless_dates_store_little(body):
    assert len(dates_of(body).candidates or "") < 500
