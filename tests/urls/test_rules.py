import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.config.options import CrawlOptions
from crawler.errors import UsageError
from crawler.reasons import Reason, Verdict
from crawler.urls.learned import ANY_OTHER, ANY_TOKEN, Parameter
from crawler.urls.rules import UrlRules

ORIGIN = "https://www.site.test"
HEX = "0123456789abcdef" * 2


def rules(folder="/", origin=ORIGIN, **options):
    return UrlRules(origin, folder, CrawlOptions(site=origin, **options))


@pytest.mark.parametrize(
    ("url", "alone", "with_subdomains"),
    [
        ("http://site.test/a", ORIGIN + "/a", ORIGIN + "/a"),
        ("http://m.site.test/a?gclid=1", None, "http://m.site.test/a"),
        ("https://www.site.test:8443/", None, None),
        ("https://m.site.test:8443/", None, None),
        ("https://www.site.test.else.test/", None, None),
        ("https://me:pw@www.site.test/", None, None),
        pytest.param(ORIGIN + "/" + "a" * 8000, None, None, id="too long"),
    ],
)
def test_scope(url, alone, with_subdomains):
    assert (rules().normalise(url), rules(subdomains=True).normalise(url)) == (
        alone,
        with_subdomains,
    )


def test_a_folder_is_the_whole_site():
    inside = ["/%E4%B8%AD/", "/%e4%b8%ad/a"]
    outside = ["/", "/%E4%B8%AD", "/%E4%B8%ADx/", "/?/%E4%B8%AD/"]
    site = rules("/%E4%B8%AD/")
    assert [t for t in inside + outside if site.normalise(ORIGIN + t) == ORIGIN + t] == inside


@pytest.mark.parametrize(
    ("target", "cleaned"),
    [
        ("/a?utm_source=x&UTM_medium", "/a"),
        ("/a?b=2&spm=1.2&a&hmsr=", "/a?b=2&a"),
        ("/a?&bd_vid=1", "/a"),
        (f"/a;jsessionid={HEX}.node1?b=1&PHPSESSID=x", "/a?b=1"),
        (f"/t?sid={HEX}&id=1", "/t?id=1"),
        (f"/(S({HEX[:24]}))/a.aspx", "/a.aspx"),
        ("/a?from=timeline&isappinstalled=0", "/a"),
        *((same, same) for same in ("/a?", "/a?b&&c", "/a?sid=7", "/a?session_id=12", "/a;v=1")),
        *((same, same) for same in ("/a?spmx=1", "/a?q=utm_source", "/a?from=2020", "/utm_a")),
        ("/d/..;jsessionid=1/a", "/d/..;jsessionid=1/a"),
    ],
)
def test_tracking_and_sessions(target, cleaned):
    assert rules().normalise(ORIGIN + target) == ORIGIN + cleaned


PARAM_RULES = [
    {"match": "*", "drop_params": ["sort", "filter_*", "颜色"]},
    {"match": "/item?id=*", "keep_params": ["id", "spm", "sort"]},
    {"match": "/bare*", "keep_params": []},
]


@pytest.mark.parametrize(
    ("target", "normalised"),
    [
        ("/list?sort=1&p=2&filter_a=3&gclid=4&%e9%a2%9c%e8%89%b2=5", "/list?p=2"),
        ("/item?id=1&sort=2&spm=3&x=4", "/item?id=1&sort=2&spm=3"),
        ("/item?gclid=1&id=1&x=4", "/item?id=1"),
        ("/bare?a=1", "/bare"),
    ],
)
def test_the_users_parameters(target, normalised):
    assert rules(rules=PARAM_RULES).normalise(ORIGIN + target) == ORIGIN + normalised


TOKENS = (
    "/item /forum.php /thread-1-2-3.html ;jsessionid=1 ? & id=1 spm=1 sort mod=viewthread page=1"
)
PARAM_SITE = rules(rules=PARAM_RULES)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=9))
def test_normalising_twice_changes_nothing(tokens):
    url = PARAM_SITE.normalise("http://site.test/" + "".join(tokens).removeprefix("/"))
    assert PARAM_SITE.normalise(url) == url


@pytest.mark.parametrize(
    ("glob", "hit", "miss"),
    [
        ("/old/*", "/old/a/b?c", "/x/old/a"),
        ("old/*", "/old/", "/Old/"),
        ("/a", "/a", "/a?b"),
        ("*.pdf", "/a.pdf", "/apdf"),
        ("/a?b=*", "/a?b=1", "/axb=1"),
        ("?sort=*", "/list?sort=1", "/sort=1"),
        ("*a[]=*", "/f?a%5b%5d=1", "/f?a=1"),
        ("/新闻/*", "/%e6%96%b0%E9%97%BB/1", "/%E6%96%B0/1"),
        ("/%e6%96%b0*", "/%E6%96%B0", "/%E6"),
        ("/新?q=中*", "/%E6%96%B0?q=%D6%D0", "/%E6%96%B0?q="),
        ("/~me/my file", "/%7Eme/my%20file", "/~me/my"),
        ("http://site.test/old/*", "/old/a", "/new/a"),
        ("site.test/old/*", "/old/a", "/site.test/old/a"),
        pytest.param("*a" * 40 + "b", "/" + "a" * 40 + "b", "/" + "a" * 1900, id="many stars"),
    ],
)
def test_globs(glob, hit, miss):
    site = rules(exclude=[glob])
    assert site.refusal(ORIGIN + hit) == Verdict(Reason.EXCLUDED, glob)
    assert site.refusal(ORIGIN + miss) is None


def test_a_glob_with_a_host_spares_other_hosts():
    site = rules(subdomains=True, exclude=["https://m.site.test/*"])
    assert site.refusal("http://m.site.test/a")
    assert not site.refusal(ORIGIN + "/a")


def test_later_rules_win_and_all_win_over_options():
    site = rules(
        exclude=["/a/*"],
        include=["/b/*"],
        rules=[
            {"match": "/a/open*", "exclude": False, "listed": True, "priority": 0.9},
            {"match": "/a/open/no", "exclude": True},
            {"match": "*/tag", "listed": False, "priority": 0, "changefreq": "daily"},
        ],
    )
    targets = ["/a/1", "/a/open", "/a/open/no", "/a/open/tag", "/b/1", "/b/tag"]
    assert [t for t in targets if site.refusal(ORIGIN + t)] == ["/a/1", "/a/open/no"]
    assert [t for t in targets if site.unlisted(ORIGIN + t)] == ["/a/1", "/a/open/tag", "/b/tag"]
    assert site.overrides(ORIGIN + "/a/open/tag") == (0, "daily")
    assert site.overrides(ORIGIN + "/a/open") == (0.9, None)
    assert site.overrides(ORIGIN + "/") == rules().overrides(ORIGIN + "/") == (None, None)


def test_the_longest_address():
    url = (ORIGIN + "/").ljust(2047, "a")
    assert rules().refusal(url) is None
    assert rules(allow=["*"]).refusal(url + "a").reason is Reason.TOO_LONG


def test_rendering():
    sites = [rules(), rules(render=True), rules(render_only=["/app/*"])]
    sites.append(rules(render=True, render_only=["/app/*"]))
    assert [site.renders(ORIGIN + "/app/1") for site in sites] == [False, True, True, True]
    assert [site.renders(ORIGIN + "/a") for site in sites] == [False, True, False, False]


def test_reading_changes_only_with_what_shapes_links():
    same = [rules(origin="http://a.test"), rules(exclude=["/a"], rules=[{"match": "*"}])]
    assert {site.options_hash for site in same} == {rules().options_hash}
    others = [rules(), rules("/a/"), rules(subdomains=True), rules(allow=["/a"])]
    others += [rules(rules=PARAM_RULES), rules(documents=True), rules(no_cms_rules=True)]
    others += [rules(rules=[{"match": "*", key: "p"}]) for key in ("content", "ignore", "date")]
    assert len({site.options_hash for site in others}) == len(others)
    assert all(0 <= site.options_hash < 2**31 for site in others)


def test_the_last_matching_rule_wins_for_each_selector_and_for_push():
    site = rules(
        rules=[
            {"match": "/a*", "content": "#main", "date": ".day", "push": "first"},
            {"match": "/a/b*", "content": "article", "ignore": ".ad", "push": False},
        ]
    )
    found = [(site.selectors(ORIGIN + p), site.push(ORIGIN + p)) for p in ("/a", "/a/b", "/c")]
    assert found == [
        (("#main", None, ".day"), "first"),
        (("article", ".ad", ".day"), False),
        ((None, None, None), None),
    ]


@pytest.mark.parametrize("key", ["content", "ignore", "date"])
def test_a_selector_that_is_no_css_is_refused(key):
    with pytest.raises(UsageError, match=rf"rules.*\.{key}: Give a CSS selector.*position 0"):
        CrawlOptions.parse({"site": ORIGIN, "rules": [{"match": "*", key: "//div"}]})


def taught(**options):
    site = rules(**options)
    dropped = [
        ("/post/*", "k", ANY_TOKEN),
        ("/post/*", "from", "home"),
        ("/show?id", "tab", ANY_OTHER),
        ("/show?b", "a", ANY_OTHER),
        ("/show?a", "b", ANY_OTHER),
    ]
    kept = {Parameter("/doc.jsp", "sid", ANY_TOKEN): False}
    site.learned.load(dict.fromkeys(map(Parameter._make, dropped), True) | kept, 1)
    return site


@pytest.mark.parametrize(
    ("target", "normalised"),
    [
        ("/post/tea?k=1712345678", "/post/tea"),
        ("/post/my-tea?from=home&gclid=1", "/post/my-tea"),
        ("/show?tab=all&id=7", "/show?id=7"),
        ("/show?a=x&b=y", "/show?b=y"),
        (f"/other.jsp?sid={HEX}", "/other.jsp"),
        (f"/doc.jsp?sid={HEX}", None),
        ("/post/tea?k=green", None),
        ("/post/tea?k=20240501", None),
        ("/post/7?from=london", None),
        ("/post/search?from=home", None),
        ("/news/tea?k=1712345678", None),
        ("/show?tab=all", None),
        ("/show?tab=2&id=7", None),
    ],
)
def test_a_learned_parameter_goes_only_where_the_evidence_is(target, normalised):
    assert taught().normalise(ORIGIN + target) == ORIGIN + (normalised or target)
    assert taught(allow=["*"]).normalise(ORIGIN + target) == ORIGIN + target.removesuffix(
        "&gclid=1"
    )


TAUGHT = taught()
PAIRS = [
    "k=1712345678",
    "from=home",
    "tab=x",
    "id=7",
    "a=x",
    "b=y",
    "gclid=1",
    f"sid={HEX}",
    "",
    "c",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.sampled_from(["/post/1", "/show", "/doc.jsp"]), st.lists(st.sampled_from(PAIRS)))
def test_learning_only_takes_pairs_out(path, pairs):
    url = TAUGHT.normalise(f"{ORIGIN}{path}?{'&'.join(pairs)}")
    assert TAUGHT.normalise(url) == TAUGHT.tidy(url) == url
    address, _, query = url.partition("?")
    kept, given_pairs = [*filter(None, query.split("&"))], iter(pairs)
    assert address == ORIGIN + path
    assert all(pair in given_pairs for pair in kept)
    assert kept.count("id=7") == pairs.count("id=7")
