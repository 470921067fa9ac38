import re
import subprocess
import sys

import pytest

from crawler.errors import UsageError
from crawler.urls.site import keys_for, origin_of, parse_site, same_domain, same_host, target_of


@pytest.mark.parametrize(
    ("typed", "start_urls", "host", "folder"),
    [
        ("Site.test", "https://site.test/ http://site.test/", "site.test", "/"),
        (" “http://www.site.test” ", "http://www.site.test/", "www.site.test", "/"),
        ("ｈｔｔｐ：／／site。test：81／a／", "http://site.test:81/a/", "site.test_81_a", "/a/"),
        ("https:// site.test /", "https://site.test/", "site.test", "/"),
        ("http://例子.中国", "http://xn--fsqu00a.xn--fiqs8s/", "xn--fsqu00a.xn--fiqs8s", "/"),
        ("localhost:81", "https://localhost:81/ http://localhost:81/", "localhost_81", "/"),
        ("127.0.0.1:80", "http://127.0.0.1/", "127.0.0.1", "/"),
        ("site.test:443/blog/", "https://site.test/blog/", "site.test_blog", "/blog/"),
        ("http://site.test/blog", "http://site.test/blog", "site.test", "/"),
        ("http://site.test/index.php?a=/#b", "http://site.test/index.php?a=/", "site.test", "/"),
    ],
)
def test_typed_sites(typed, start_urls, host, folder):
    site = parse_site(typed)
    assert (site.start_urls, site.host, site.folder) == (tuple(start_urls.split()), host, folder)


@pytest.mark.parametrize(
    "typed",
    [
        *("", " ", "/blog/", "http://", "a b.test", "site,test", "site..test", "*.site.test", ".."),
        *("htp://site.test", "ftp://site.test", "http//site.test", "http:/site.test", "192.168.1"),
        *("https://https://site.test", "site.test:99999", "site.test:0", "a\x1b[2J.test"),
    ],
)
def test_mistakes_get_a_remedy(typed):
    with pytest.raises(UsageError, match="https://") as error:
        parse_site(typed)
    assert str(error.value).isprintable()


@pytest.mark.parametrize("typed", ["me:s3cret@a.test", "htp://me:s3cret@a.test", "me:s3cret/@a"])
def test_credentials_are_refused_and_not_echoed(typed):
    with pytest.raises(UsageError, match="--auth") as error:
        parse_site(typed)
    assert "s3cret" not in str(error.value)


def test_one_site_has_one_key():
    forms = ["a.test/中/", "http://www.a.test/%e4%b8%ad/", "https://A.test:443/%E4%B8%AD/"]
    assert len({parse_site(typed).key for typed in forms}) == 1


def test_different_sites_get_different_safe_names():
    rests = ["", ":81", "/81/", "/a/b/", "/a_b/", "/A/b/", "/a%2Fb/", "/%2E%2E%2F/", "//"]
    rests += ["/" + "长" * 300 + end for end in ("1/", "2/")]
    sites = [*(parse_site("a.test" + rest) for rest in rests), parse_site("[::1]:81")]
    for names in ([site.key for site in sites], [site.host for site in sites]):
        assert len({name.lower() for name in names}) == len(sites)
        assert all(re.fullmatch(r"\w[\w.-]*", n) and len(n.encode()) < 256 for n in names)


def test_keys_for_a_url():
    sites = ["m.a.com.cn/b/c/", "m.a.com.cn/b/", "m.a.com.cn", "www.a.com.cn"]
    assert keys_for("http://m.a.com.cn/b/c/d?e=/f/") == [parse_site(s).key for s in sites]
    assert keys_for("http://127.0.0.1:81/a") == [parse_site("127.0.0.1:81").key]


def test_parts():
    url = "http://a:81/b?c=/"
    assert (origin_of(url), target_of(url)) == ("http://a:81", "/b?c=/")
    assert (origin_of("https://a"), target_of("https://a")) == ("https://a", "/")


@pytest.mark.parametrize(
    ("first", "second", "host", "domain"),
    [
        ("a.com", "www.a.com", True, True),
        ("a.com:81", "a.com", False, True),
        ("m.a.com.cn", "www.a.com.cn", False, True),
        ("a.com.cn", "b.com.cn", False, False),
        ("a.github.io", "b.github.io", False, False),
        ("m.shop.test", "shop.test", False, True),
        ("shop.test", "else.test", False, False),
        ("10.0.0.1", "127.0.0.1", False, False),
        ("[::1]", "[::2]", False, False),
        ("a.com", "a.com@b.com", False, False),
    ],
)
def test_hosts_and_domains(first, second, host, domain):
    urls = f"http://{first}/x", f"https://{second}/"
    assert (same_host(*urls), same_domain(*urls)) == (host, domain)


def test_the_usual_path_loads_nothing_heavy():
    script = (
        "import sys, crawler.fetch.robots, crawler.urls.rules, crawler.urls.site as site;"
        "site.keys_for('http://www.a.com/b'); site.same_domain('http://a.com', 'http://b.com');"
        "print({'tldextract', 'scrapy', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
