import pytest

from crawler.config.options import CrawlOptions
from crawler.urls.rules import UrlRules

ORIGIN = "https://site.test"
DEFAULT = UrlRules(ORIGIN, "/", CrawlOptions(site=ORIGIN))
ALLOWING = UrlRules(ORIGIN, "/", CrawlOptions(site=ORIGIN, allow=["*"]))

REFUSED = {
    "action": """
        /logout /user/LogOut.aspx /users/sign_out/ /index.php?m=user&a=logout /?logout
        /blog/user/logout /blog/logout.php /news/cart/add /blog/add-to-cart/5
        /?add-to-cart=5 /cart/add/5 /index.php?route=checkout/cart/add /post?replytocom=9
        /x.php?action=delete&id=1 /bbs/forum.php?mod=post&action=reply&tid=7
        /home.php?mod=spacecp&ac=favorite /plus/stow.php?aid=3 /e/public/digg/?classid=1&id=2
        /e/member/doaction.php?enews=exit /archives/5/?replyTo=3 /?Do/likes/id/4
        /index.php?title=Tea&action=edit&section=2 /posting.php?mode=reply&t=4
    """,
    "private": """
        /?p=5&preview=true /a?_wpnonce=0a1b /a?preview_nonce=0a1b /a?access_token=x
        /reset?token=0123456789abcdef0123 /plugin.php?id=sign&formhash=0a1b2c3d
    """,
    "clutter": """
        /wp-login.php?redirect_to=%2F /wiki/wp-login.php /blog/wp-admin/ /wp-json/wp/v2/posts
        /hello/trackback/ /member.php?mod=logging&action=login /search.php?mod=forum
        /plus/search.php?q=a /member/index_do.php?fmdo=user /e/member/login/ /e/DoPrint/?id=1
        /w/index.php?title=Tea&action=history /index.php?title=Tea&diff=prev&oldid=4
        /wiki/Special:WhatLinksHere/Tea /index.php/%E7%89%B9%E6%AE%8A:%E9%9A%8F%E6%9C%BA
        /index.php?title=Special:UserLogin&returnto=Tea /doku.php?id=a&do=edit /a:b?do=revisions
        /zb_system/cmd.php?act=login /?member/login/ /ucp.php?mode=login
    """,
    "profile": "/home.php?mod=space&uid=3&do=thread /memberlist.php?mode=viewprofile&u=2",
    "search": "/index.php/vod/search/actor/x.html /vodsearch/-x------------.html",
    "view": """
        /?product/&ext_color=%E7%BA%A2 /?product_2&tag=a&ext_type=b /product/?ext_color=%E7%BA%A2
        /index.php/vod/show/by/hits/id/1/year/2020.html /vodshow/1-uk-hits---------.html
    """,
}
FOLLOWED = """
    /hello/comment-page-2/ /?attachment_id=4 /forum.php?mod=redirect&tid=7&goto=lastpost
    /?p=5&cpage=2 /blog/?cpage=1&page_id=2
    /archiver/ /archiver/?tid-7.html /archiver/tid-7.html /e/public/GotoNext?classid=1&id=2
"""
PAGES = """
    / /how-to-logout-of-x /logout-guide.html /docs/auth/logout.html /wiki/Logout /tag/wp-admin/
    /search?q=logout /shopping-cart/additives /fix-wp-login.php-errors /products/feed/ /?p=5
    /index.php?s=/news/1 /coin?token=ETH /a?annonce=12 /dictionary/e/member/s /tools/archiver/
    /blog/logout /2024/05/add-to-cart/ /posts/sign-out.html
    /board.jsp?id=4&cpage=2 /?p=5&page=2 /?paged=2&cat=3
    /thread-7-1-1.html /thread-7-2-1.html /forum-2-3.html /forum.php?mod=viewthread&tid=7&page=12
    /forum.php?mod=forumdisplay&fid=2&filter=typeid&typeid=3 /portal.php?mod=view&aid=1
    /member.php?id=3 /post.php?id=3 /plus/view.php?aid=3 /plus/list.php?tid=1 /list?page=1
    /e/action/ShowInfo.php?classid=1&id=2 /e/action/ListInfo/?classid=1 /e/tags/?tagname=a
    /home.php?mod=space&uid=1&do=blog&id=5 /member/12.html /profile/ /user/12.html /docs/user/1
    /index.php?action=info&title=a&id=3 /index.php?title=a&action=info&id=3 /index.php?title=Tea
    /wiki/special:offers /wiki/user:guide /wiki/User:Li/Essay /wiki/Category:Tea /doku.php?id=a
    /?product_2/ /?tag=a /?tag/a/ /show?ext_id=5 /index.php/vod/show/id/1/page/2.html
    /vodshow/1--------2---.html /vodshow/1-----------.html /vodshow/my-best-film.html
    /viewtopic.php?t=4&start=15 /viewtopic.php?id=4&p=2 /members/acme.html /?action=profile
"""
THREAD = "/forum.php?mod=viewthread&tid=7"


@pytest.mark.parametrize(
    ("target", "reason"),
    [(target, reason) for reason, targets in REFUSED.items() for target in targets.split()],
)
def test_never_requested_unless_allowed(target, reason):
    assert DEFAULT.refusal(ORIGIN + target).reason == reason
    assert ALLOWING.refusal(ORIGIN + target) is None


@pytest.mark.parametrize("target", FOLLOWED.split())
def test_followed_but_not_listed_unless_allowed(target):
    assert DEFAULT.refusal(ORIGIN + target) is None
    assert DEFAULT.unlisted(ORIGIN + target).reason == "clutter"
    assert ALLOWING.unlisted(ORIGIN + target) is None


@pytest.mark.parametrize("target", PAGES.split())
def test_real_pages_are_left_alone(target):
    url = ORIGIN + target
    assert (DEFAULT.normalise(url), DEFAULT.refusal(url), DEFAULT.unlisted(url)) == (
        url,
        None,
        None,
    )


@pytest.mark.parametrize(
    ("duplicate", "page"),
    [
        ("/bbs/thread-7-2-13.html", "/bbs/thread-7-2-1.html"),
        (THREAD + "&extra=page%3D1&page=1", THREAD),
        (THREAD + "&page=2&authorid=5&ordertype=1&mobile=2", THREAD + "&page=2"),
        ("/forum.php?mod=viewthread&action=printable&tid=7", THREAD),
        ("/forum.php?mod=redirect&goto=findpost&ptid=7&pid=90", THREAD),
        ("/viewthread.php?tid=7&extra=", "/viewthread.php?tid=7"),
        ("/forumdisplay.php?fid=2&filter=heat&orderby=heats", "/forumdisplay.php?fid=2"),
        ("/plus/list.php?tid=1&TotalResult=50&PageNo=2", "/plus/list.php?tid=1&PageNo=2"),
    ],
)
def test_a_duplicate_leads_to_its_page_unless_allowed(duplicate, page):
    assert DEFAULT.normalise(ORIGIN + duplicate) == ORIGIN + page
    assert ALLOWING.normalise(ORIGIN + duplicate) == ORIGIN + duplicate


def test_evidence_names_the_cms_and_no_secret():
    assert DEFAULT.refusal(ORIGIN + "/bbs/member.php?mod=register").detail == (
        "Discuz /member.php?mod=register"
    )
    assert DEFAULT.refusal(ORIGIN + "/a?password=s3cret").detail == "?password"


def test_the_sites_own_folder_does_not_make_a_slug_of_its_logout():
    rules = UrlRules(ORIGIN, "/blog/", CrawlOptions(site=ORIGIN + "/blog/"))
    assert rules.refusal(ORIGIN + "/blog/logout").reason == "action"
    assert rules.refusal(ORIGIN + "/blog/posts/logout") is None


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("/user/12", "profile"),
        ("/index.php?action=profile;u=4", "profile"),
        ("/home.php?mod=space&uid=3", "profile"),
        ("/space-username-li.html", "profile"),
        ("/wiki/User:Li", "profile"),
        ("/members/li.12/", "profile"),
        ("/index.php/vod/show/id/1/year/2020.html", "view"),
        ("/vodshow/1-----------2020.html", "view"),
    ],
)
def test_profiles_and_filters_are_followed(target, reason):
    assert DEFAULT.refusal(ORIGIN + target) is None
    assert DEFAULT.unlisted(ORIGIN + target).reason == reason


def test_only_the_generic_rows_are_left_without_cms_rules():
    rules = UrlRules(ORIGIN, "/", CrawlOptions(site=ORIGIN, no_cms_rules=True))
    assert rules.refusal(ORIGIN + "/logout").reason == "action"
    assert rules.refusal(ORIGIN + "/a?_wpnonce=1").reason == "private"
    assert rules.refusal(ORIGIN + "/wp-login.php") is None
    assert rules.unlisted(ORIGIN + "/space-uid-1.html") is None
    assert rules.normalise(ORIGIN + THREAD + "&extra=") == ORIGIN + THREAD + "&extra="
