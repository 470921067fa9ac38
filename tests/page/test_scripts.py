import pytest
import turbohtml

from crawler.page.scripts import MOST_PAGER_PAGES, read_scripts

ARTICLE = "<p>" + "正文内容。" * 60


def read(markup, url="http://a.cn/news/"):
    return read_scripts(turbohtml.parse(markup), url)


def script(code):
    return f"<script>{code}</script>"


@pytest.mark.parametrize(
    "markup",
    [
        script("location='/a.html'"),
        script('window.location.href = "/a.html";'),
        script("top.location.replace( '/a.html' )"),
        script("document.location.assign(`/a.html`)"),
        script(r'self.location="\/a.html" // go'),
        script("<!--\nlocation.href='/a.html'\nfoo()\n//-->"),
        script("""setTimeout("location.href='/a.html'", 9000)"""),
        script(r"""document.write('<b onclick="location=\'/a.html\'">')"""),
        script("var u='http://b.cn/'; window.open('/a.html', '_blank')"),
        """<tr><td><div onclick="window.open('/a.html')">标题</div>""",
        """<input type=button value=下一页 onClick="location.href='/a.html';return false">""",
        """<a href="JavaScript:location.href='/a.html'">x</a>""",
        """<a href="javascript:window.open(%27/a.html%27)">x</a>""",
        "<select onchange='MM_jumpMenu(this)'><option value=''>请选<option value=/a.html></select>",
        "<select id=pages><option value=/a.html>2</select>",
    ],
)
def test_an_address_that_is_written_out(markup):
    assert read(ARTICLE + markup) == (["/a.html"], None, False)


@pytest.mark.parametrize(
    "markup",
    [
        script("location.href='/list?page='+n"),
        script("location.href='/list/'\n  + n"),
        script("location.href='/list/'.concat(n)"),
        script("location.href=base+'/a.html'"),
        script("location.href=`/a/${id}.html`"),
        script("""html = "<b onclick=\\"location='" + url + "'\\">" """),
        script("// location.href='/a.html'"),
        script("/* old:\nlocation.href='/a.html' */"),
        script("if (location.href == '/a.html') go()"),
        script("var location = 'Asia/Shanghai'; ad.location = '/1/top'; geolocation='a.b'"),
        script("xhr.open('GET', '/a.html'); location.hash = '#/a'"),
        script("function d(){ if (confirm('?')) { location.href='/x.php?id=1' } }"),
        """<script type="text/template">location='/a.html'</script>""",
        """<b onclick="location='/admin/del.php?id=1'">x</b>""",
        """<b onclick="location='/x.do?method=deleteItem&id=1'">x</b>""",
        """<b onclick="location='/cart/add/7'">x</b>""",
        """<button onclick="location='/x.php?i=1'"> <i></i> 删除</button>""",
        """<a rel="nofollow" onclick="location='/a.html'">x</a>""",
        "<form><select name=back><option value=/a.html></select></form>",
        "<select onchange='f()'><option value=Asia/Shanghai><option value=1.5></select>",
        """<select onchange="location='?n='+this.value"><option value=10><option value=20>""",
    ],
)
def test_no_address_is_invented_and_none_acts(markup):
    assert read(ARTICLE + markup).hrefs == []


def test_an_article_about_an_action_is_followed():
    assert read("""<li onclick="location='/how-to-delete.html'">""").hrefs


def test_a_select_of_page_numbers():
    select = """<select onchange="location.href='list_'+this.options[this.selectedIndex].value
        +'.html'"><option value=1><option value=2></select>"""
    assert read(select).hrefs == ["list_1.html", "list_2.html"]


INLINE = r"""var currentPage = 0;//从0开始
var countPage = 3
document.write("<a href=\"index"+"_" + nextPage + "."+"htm\">下一页</a>")"""


@pytest.mark.parametrize(
    ("code", "file", "pages"),
    [
        ('createPageHTML(3, 0, "index", "html");', "", "index_1.html index_2.html"),
        ('createPageHTML("2","0","default","htm",30)', "default.htm", "default_1.htm"),
        ('createPageHTML(3, 1,"index", "shtml", "black2",62)', "", "index_2.shtml index_3.shtml"),
        ("createPageHTML('page_div',2, 1,'list','shtml',34)", "list.shtml", "list_2.shtml"),
        ("createPageHTML('page_div',3, 2,'list','shtml',34)", "list_2.shtml", "list_3.shtml"),
        ('createPageHTML(9, 4, "index", "html")', "index_4.html", "index_3.html index_5.html"),
        ('createPageHTML(5, 4, "index", "html")', "index_4.html", "index_3.html"),
        ('function createPageHTML(a,b){}\ncreatePageHTML(1, 0, "index", "html")', "", ""),
        ('pageControl(2, 1, "index", "shtml", 10, "nav")', "", "index_2.shtml"),
        (INLINE, "", "index_1.htm index_2.htm"),
    ],
)
def test_the_pagers_of_government_sites(code, file, pages):
    assert read(script(code), "http://a.cn/news/" + file) == (pages.split(), None, False)


def test_a_pager_gives_only_so_many_pages_at_once():
    hrefs = read(script('createPageHTML(9999999, 0, "index", "html")')).hrefs
    assert len(hrefs) == MOST_PAGER_PAGES - 1


@pytest.mark.parametrize(
    ("markup", "is_unread"),
    [
        ("""<a href="javascript:__doPostBack('pager','2')">下一页</a>""", True),
        ("""<a href="#" onclick="goPage(2)"><span>下一页 &gt;</span></a>""", True),
        ("""<button onclick="location='?p='+(n+1)">Next page</button>""", True),
        (script("createPageHTML(total, current, name, ext)"), True),
        ("""<a href="2.html" onclick="track()">下一页</a>""", False),
        ("""<a href="javascript:void(0)">下一页</a>""", False),
        ("""<a href="javascript:alert('已是最后一页')">下一页</a>""", False),
        ("""<a onclick="slide(1)">Next</a>""", False),
        ("""<a onclick="go(2)">下一页</a><select><option value="p2.html"></select>""", False),
    ],
)
def test_a_pager_that_cannot_be_read(markup, is_unread):
    assert read(markup).has_unread_pager is is_unread


@pytest.mark.parametrize(
    "markup",
    [
        script("location.replace('/cn/')"),
        "正在跳转...<a href=/cn/>点此</a>"
        + script("var _hmt=_hmt||[];")
        + script("location='/cn/'"),
        script("setTimeout(function(){ location.href='/cn/' }, 3000)"),
        script("""setTimeout("location.href='/cn/'", 0)"""),
        script("window.onload = () => { location='/cn/' }"),
        script("$(function(){ location='/cn/' })"),
        script("function go(){ location='/cn/' }") + "<body onload='go()'>",
        script("if (isPhone()) { location='/m/' } else { location='/cn/' }"),
        """<body onload="location='/cn/'">""",
    ],
)
def test_a_page_that_is_only_a_jump(markup):
    assert read(markup).jump == "/cn/"


@pytest.mark.parametrize(
    "markup",
    [
        ARTICLE + script("location='/m/'"),
        "<p>短文" + script("if (/Android/.test(navigator.userAgent)) location='/m/'"),
        "<p>短文" + script("if (a) { if (b) {} else { location='/m/' } }"),
        "<p>短文" + script("isPhone && (location.href='/m/')"),
        "<p>短文" + script("function home(){ location='/m/' }"),
        "<p>短文" + script("$('b').click(function(){ location='/m/' })"),
        "<p>短文" + script("setTimeout(function(){ location='/m/' }, 60000)"),
        "<p>短文" + script("window.open('/m/')"),
        """<button onclick="location='/m/'">进入</button>""",
    ],
)
def test_a_page_that_may_stay(markup):
    assert read(markup)[:2] == (["/m/"], None)
