"""What is taken out of a short text, and what is not."""

import pytest

from crawler.page import blocks, masks
from crawler.page.read import read_content


def blocks_of(html):
    return read_content(html.encode()).blocks


COUNTERS = (
    "阅读：12|閱讀 3|浏览量 5|瀏覽 5|点击 1|點擊 1|查看 2|访问 9|人气 3|热度 3|播放 1万"
    "|下载次数 4|评论 2|評論 2|回复 2|收藏 2|在线 8|第 5 位访客|已运行 3 天|半小时前|2年前"
    "|刚刚|当前时间 9|现在是 9|今天是 9|耗时 0.1秒|用时：0.1s|时间 0.3 ms|© 2020"
    "|Views 3|hits: 4|comments 2|replies 2|likes 1|downloads 7|3 comments|no comments"
    "|an hour ago|2 years ago|just now|today is 9|copyright 2020|in 0.12 sec|12 ms"
)


@pytest.mark.parametrize("counter", COUNTERS.split("|"))
def test_a_counter_or_clock_goes(counter):
    assert masks.steady(f"| {counter}") == "| "


def test_a_measured_time_stays():
    assert masks.steady("百米 9.58秒") == "百米 9.58秒"


def test_a_run_of_numbers_is_no_date():
    assert masks.undated("01-05-12-23-30 2020-01-05").split() == ["01-05-12-23-30"]


@pytest.mark.parametrize(
    ("html", "counts"),
    [
        ("<b class=view-count>{}</b>", False),
        ("<b class=discount>{}</b>", True),
        ("<i>¥</i><b class=count>{}</b>", True),
    ],
)
def test_a_number_counts_unless_its_class_names_a_counter(html, counts):
    assert (blocks_of(html.format(12)) != blocks_of(html.format(13))) is counts


@pytest.mark.parametrize("repeats", [1, 20])
def test_a_paragraph_makes_the_same_difference_on_every_page(repeats):
    def exact(own, shared):
        (block,) = blocks_of(f"<p>{own * 60 * repeats}<p>{shared * 60}")
        assert block.flags & blocks.LONG
        return block.exact

    one, other = ((exact(own, "新") - exact(own, "旧")) % 2**64 for own in "甲乙")
    assert one == other != 0
