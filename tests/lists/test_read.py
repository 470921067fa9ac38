import gzip
from datetime import datetime

import pytest

from crawler.errors import UsageError
from crawler.lists.read import MAX_LINE_BYTES, read_list

A, B, C = "https://shop.test/a", "https://shop.test/新闻", "https://shop.test/p,1,2.html"
SPELLED = [A, "https://shop.test/%E6%96%B0%E9%97%BB", C]
MARCH_1 = int(datetime.fromisoformat("2024-03-01T00:00+08:00").timestamp())


@pytest.fixture
def read(tmp_path):
    def read(name, content, base=None):
        file = tmp_path / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        problems = []
        return list(read_list(file, base, problems.append)), problems

    return read


PLAIN = f"{A}\n{B}\n{C}\n"
FORMS = {
    "plain.txt": PLAIN,
    "notepad.txt": f"\ufeff{A}\r\n\r\n \u3000{B}\xa0\r\n{C}\t",
    "mac.txt": PLAIN.replace("\n", "\r"),
    "unicode.txt": PLAIN.encode("utf-16"),
    "big-endian.txt": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "gbk.txt": ("全站链接\n" + PLAIN).encode("gbk"),
    "packed.txt.gz": gzip.compress(PLAIN.encode()),
    "titled.txt": f"Pages of https://shop.test, March\n\nURL\n{A}\n# later\n{B}\n{C}",
    "quoted.txt": f'<{A}>\n“{B}”\n"{C}"',
    "one-column.csv": f'url\n{A}\n{B}\n"{C}"\n',
    "one-column-unquoted.csv": PLAIN,
    "empty-columns.csv": f'{A},,\n,,\n{B},,\n"{C}",,\n',
    "excel.csv": f'列表,\n标题,网址\n关于,{A}\n"多\n行",{B}\n产品,"{C}"\n'.encode("gbk"),
    "url-last-unquoted.csv": f"title,url\nOne,{A}\nTwo,{B}\nThree,{C}\n",
    "no-header.csv": f'{A},One\n{B},Two\n"{C}",Three\n',
    "semicolons.csv": f"sep=;\nTitel;Adresse;Preis\nEins;{A};1,5\nZwei;{B};2,5\nDrei;{C};3\n",
    "tabs.txt": f"{A}\tOne, two\n{B}\tx\n{C}\ty\n".encode("utf-16"),
    "images-first.csv": f'image,URL\n{A}.png,{A}\n{A}.png,{B}\n{A}.png,"{C}"\n',
    "joined.csv": f'url,n\n{A},1\n\ufeffurl,n\n{B},2\n"{C}",3\n',
    "crawl-dates.csv": f'Address,Crawl date\n{A},2024-03-01\n{B},2024-03-01\n"{C}",\n',
    "old.xml": "<urlset>" + "".join(f"<url><loc>{u}</loc></url>" for u in (A, B, C)) + "</urlset>",
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_urls(read, name):
    assert read(name, FORMS[name]) == ([(url, None) for url in SPELLED], [])


@pytest.mark.parametrize("word", ["迹要括穿", "ÄÖÜ", "新闻?charset=gbk"])
def test_utf8_that_is_also_valid_gbk_is_utf8(read, word):
    assert read("l.txt", f"{A}/{word}") == read("l.txt", f"\ufeff{A}/{word}")


@pytest.mark.parametrize(
    "content",
    [
        f"{A},2024-03-01",
        f"{A}  2024/3/1",
        f"{A}\t2024年3月1日",
        f"2024-03-01;{A}",
        f"url\n{A},2024-03-01",
        f"url,date\n{A},1 Mar 2024",
        f'url,date\n{A},"March 1, 2024"',
        f"url,lastmod\n{A},45352",
        f"url,lastmod\n{A},{MARCH_1}",
        f"url,price,when\n{A},45352,2024-03-01",
        f"网址,发布时间,更新时间\n{A},2020-01-01,2024-03-01",
        f"url,date\n{A},01/03/2024\n{B},25/03/2024",
        f"url,date\n{A},3/1/2024\n{B},3/25/2024",
        f"{A},2024-03-01\n{B}\n{C}",
        f"<urlset><url><loc>{A}</loc><lastmod>2024-02-29T16:00:00Z</lastmod></url></urlset>",
    ],
)
def test_dates(read, content):
    listed, problems = read("list.txt", content)
    assert (listed[0], problems) == ((A, MARCH_1), [])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"url,date\n{A},01/02/2024", 'Line 2 gets no date: "01/02/2024"'),
        (f"url,date\n{A},25/02/24", "Line 2 gets no date"),
        (f"url,date\n{A},1970-01-01", "before 1995"),
        (f"{A},2024-03-01,2024-04-01", "Columns 2, 3 all hold dates"),
        (f"old,new\n{A},{B}", "only column 1"),
        (f"{A},北京", "Line 1 and those like it are cut"),
        (f"{A}\n\n/path", 'Line 3 is skipped: "/path" is not a full URL'),
        (f"shop.test/b\n{A}", "Line 1 is skipped"),
        (f"{A}\nhttps://me:secret@shop.test/x", '"https://shop.test/x" holds a user name'),
        (f"{A}\nftp://me:secret@shop.test/\x1b[2J", r'"ftp://shop.test/\x1b[2J"'),
        (f"{A}\n{B} Our news", "holds a space"),
        (f"{A}\n{B}{C}", "two URLs"),
        (f"{A}\nhttp://{B}", "two URLs"),
        (f"url,title\n{A},One\n{C},Two", "Line 3 is skipped: it has more cells"),
        (f"Site,https://shop.test/\nn,url\n1,{A}", "above the heading"),
        (f"title,url\nOne,{A}\nTwo,", "Line 3 is skipped: it has no URL"),
        (f'url,title\n{A},"One\n{B},Two', "Line 2 opens a quote"),
        (f"<urlset><url><loc>{A}</loc></url>\n<sitemap>{B}</sitemap></urlset>", "is a sitemap"),
    ],
)
def test_nothing_is_guessed_or_dropped_in_silence(read, content, said):
    listed, [problem] = read("list.txt", content)
    assert listed == [(A, None)]
    assert said in problem


def test_urls_that_only_look_odd(read):
    urls = [f"{A}?next=https://shop.test/b", f"{A}/https://old.test/", f"{A};v=1", C]
    listed, problems = read("list.txt", "\n".join([*urls, f"{A}/my file.html", C]))
    assert [url for url, _date in listed] == [*urls, f"{A}/my%20file.html", C]
    assert not problems


def test_seeds_may_be_paths(read):
    seeds = "My seeds\n/a\nb/c.html\nshop.test/d\nelse.test/e\nwhat is this\n"
    listed, problems = read("seeds.txt", seeds, "https://shop.test/")
    assert [url for url, _date in listed] == [A, "https://shop.test/b/c.html", A[:-1] + "d"]
    assert [problem[:6] for problem in problems] == ["Line 5", "Line 6"]
    assert read("s.csv", "title,path\nOne,/a", "https://shop.test/") == ([(A, None)], [])


@pytest.mark.parametrize(
    ("paths", "encoding"),
    [
        (["cafés", "über-uns"], "cp1252"),
        (["新聞", "產品/手機"], "big5"),
        (["ニュース", "会社概要"], "shift_jis"),
        (["뉴스", "회사소개"], "euc_kr"),
        (["новости", "контакты"], "cp1251"),
    ],
)
def test_another_encoding_is_not_taken_for_gbk(read, paths, encoding):
    content = f"{A}\n" * 20_000 + "".join(f"{A}/{path}\n" for path in paths)
    with pytest.raises(UsageError, match="Save it as UTF-8"):
        read("list.txt", content.encode(encoding))


def test_a_list_in_two_encodings_is_refused(read):
    with pytest.raises(UsageError, match="Save it as UTF-8"):
        read("list.txt", f"{B}\n".encode() * 20_000 + B.encode("gbk"))


def test_damage_in_a_sitemap_costs_only_its_line(read):
    entry = f"<url><loc>{B}</loc></url>\n".encode()
    listed, [problem] = read(
        "s.xml", b"<urlset>" + entry * 3 + entry.replace(b"\xe6", b"") + b"</urlset>"
    )
    assert (len(listed), problem[:6]) == (3, "Line 4")


def test_an_endless_line_is_refused_before_its_end_is_reached(read):
    content = gzip.compress(b"a" * MAX_LINE_BYTES) * 2 + b"damaged, but never read"
    with pytest.raises(UsageError, match="A line is over 1 MiB"):
        read("list.gz", gzip.compress(f"{A}\r".encode()) + content)


def test_a_long_list_needs_no_line_feeds(read):
    count = 2 * MAX_LINE_BYTES // len(A)
    assert len(read("list.txt", f"{A}\r" * count)[0]) == count
    assert (
        len(read("s.xml", f"<urlset>{f'<url><loc>{A}</loc></url>' * count}</urlset>")[0]) == count
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04\x14\x00", "Excel workbook"),
        (f"{A}/café\n".encode("cp1252"), "Save it as UTF-8"),
        ("<html><body>", "HTML page"),
        (f"<urlset><url><loc>{A}</loc></url><url>", "cut short"),
        ('url,title\n"' + f"{A},x\n" * 10_000, "quote is never closed"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read(read, content, cause):
    with pytest.raises(UsageError, match=cause):
        read("list.csv", content)


def test_a_missing_file(tmp_path):
    with pytest.raises(UsageError, match=r"nowhere\.txt"):
        list(read_list(tmp_path / "nowhere.txt", None, print))
