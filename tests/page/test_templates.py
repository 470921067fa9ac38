"""Whole pages in the shape of common CMS templates: `{n}` is noise, and `{word}` is an edit."""

import pytest

from crawler.page.read import read_page

TEMPLATES = {
    "dedecms": """
        <div class="header_top"><span id="time" class="time">欢迎光临 {n}</span></div>
        <div class="header"><h1><a href="/"><img src="/logo.gif"></a></h1></div>
        <div class="pleft"><div class="viewbox"><div class="title"><h2>标题</h2></div>
          <div class="info"><small>时间:</small>2020-01-02 10:00<small>作者:</small>admin
            <small>点击:</small>{n}次</div>
          <div class="content"><table><tr><td>正文{word}</td></tr></table></div>
          <div class="newdigg"><span>({n})</span>{n}%</div>
          <div class="context"><ul><li>下一篇：<a href="/{n}">第{n}篇</a></li></ul>
          </div></div></div>
        <div class="pright"><dl><dd><a href="/{n}">推荐</a><p>摘要{n}</p></dd></dl></div>""",
    "empirecms": """
        <table class="top"><tr><td>今天是：2025年1月{n}日 星期三</td></tr></table>
        <table><tr><td class="main"><table class="title_info"><tr><td><h1>标题</h1></td></tr>
          <tr>
          <td class="info_text">2020-01-02&nbsp;来源：本站&nbsp;&nbsp;浏览：{n}</td></tr>
          </table><table><tr><td id="text">正文{word}</td></tr></table></td>
        <td class="sider"><table><tr><td>简介{n}</td></tr></table></td></tr></table>""",
    "discuz": """
        <div id="toptb">积分 {n}</div><div id="ct"><table><tr>
          <td class="pls"><span>查看:</span> <span>{n}</span></td>
          <td class="plc"><h1 class="ts"><span>标题</span></h1></td></tr></table>
        <table><tr><td class="pls"><dl><dt>积分</dt><dd>{n}</dd></dl></td>
          <td class="plc"><div class="authi"><em>发表于 <span>{n}&nbsp;小时前</span></em></div>
          <table><tr><td class="t_f">正文{word}<span style="display:none">{n}</span>
          </td></tr></table>
          <a href="#"><i>收藏<span>{n}</span></i></a></td></tr></table></div>
        <div id="ft">GMT+8, 2025-1-1 10:{n}</div>""",
    "phpcms": """
        <div class="main"><div class="col-left"><div id="Article"><h1>标题<br>
          <span>2020-01-02 10:00:00&nbsp;来源：本站&nbsp;评论：<a href="#c">{n}</a>
          点击：</span><span id="hits">{n}</span></h1>
          <div class="content">正文{word}</div></div></div>
        <div class="col-auto"><h5>频道排行</h5><ul><li><a href="/{n}">第{n}篇</a></li></ul>
          </div></div>""",
    "table_layout": """
        <TABLE><TR><TD WIDTH=180><B>最新</B><BR>·<A HREF="/{n}.asp">第{n}篇</A> [01-{n}]<BR></TD>
        <TD><FONT>发布：2008-1-2　阅读：<FONT COLOR=red>{n}</FONT>　【字体：大 小】</FONT>
        <P>正文{word}</TD></TR></TABLE><CENTER>页面执行时间：{n}.125 毫秒</CENTER>""",
    "wordpress_classic": """
        <div id="container" class="has-sidebar"><div id="content">
          <div class="post category-related tag-ads"><h2>Title</h2>
          <div class="entry-meta">Posted on March 1, 2020 | <a href="#c">{n} Comments</a></div>
          <div class="entry-content"><p>Story {word}</p>
          <div class="sharedaddy">{n}</div></div></div>
          <div id="comments"><h3>{n} thoughts on Title</h3></div></div></div>
        <div id="primary" class="widget-area"><table><caption>Month {n}</caption></table></div>""",
    "wordpress_block": """
        <header class="wp-block-template-part">{n}</header>
        <main class="wp-block-group"><h1>Title</h1>
          <div class="entry-content wp-block-post-content"><p>Story {word}</p></div>
          <div class="wp-block-comments"><h2>{n} responses to Title</h2></div>
          <div class="wp-block-query"><h2>More posts</h2><ul class="wp-block-post-template">
            <li><h3><a href="/{n}">Post {n}</a></h3>
            <div class="wp-block-post-date"><time><a href="/{n}">May {n}, 2020</a></time></div></li>
          </ul></div></main>""",
}


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_only_an_edit_changes_the_fingerprint(template):
    def fingerprint(n, word):
        body = template.format(n=n, word=word).encode()
        return read_page(body, "http://site.test/a", {}, now=1.8e9).fingerprint

    assert fingerprint(11, "a") == fingerprint(22, "a") != fingerprint(11, "b")
