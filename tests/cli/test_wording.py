import pytest

from crawler.summary import PublishedFile, Summary
from crawler.wording import files_to_register, summary_lines

SITE = "https://example.test/"


def published(name, kind="part", profile="baidu", new=False):
    return PublishedFile(f"/www/{name}", SITE + name, profile, "h", kind, 5, 99, "", new, new)


def told(**facts):
    return "\n".join(summary_lines(Summary(SITE, listed=1200, requests=1300, **facts)))


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({"added": 3}, "1,200 URLs listed (3 added, 0 changed, 0 removed)"),
        (
            {"left_out": {"noindex": 7}, "examples": {"noindex": SITE + "a"}},
            f"7  marked noindex, such as {SITE}a",
        ),
        ({"left_out": {"app_shell": 2}}, "--render"),
        ({"adopted_from": "http://old.test/"}, f"http://old.test/ redirects to {SITE}"),
        ({"traps": {"/day?it's=*": 40}}, """--allow '/day?it'"'"'s=*'"""),
        ({"ignored_canonicals": {"home_page": 9}}, "names the home page: 9"),
        ({"hash_routes": [f"/#/{n}" for n in range(25)]}, "/#/9\n  and 15 more"),
        ({"blocked_origins": ["https://cdn.test"]}, "--render-allow https://cdn.test"),
        ({"stopped": "max_time", "waiting": 8}, "--max-time. URLs waiting for the next run: 8"),
        ({"failed": 4}, "Pages that failed: 4"),
        ({"warnings": ["Line 3 is no URL."]}, "Line 3 is no URL."),
        ({"hold": "removals", "hold_reason": "noindex"}, "The main reason: marked noindex"),
        ({"hold": "failures", "hold_reason": "503"}, "The main reason: 503"),
        ({"hold": "challenge"}, "--accept-changes"),
        ({"hold": "app_shell"}, "--render"),
        ({"files": [published("sitemap.xml")], "txt_would_fit": True}, "--format txt"),
        ({"files": [published("sitemap.xml")], "saved": ["/kept/old.xml"]}, "/kept/old.xml"),
        ({"files": [published("dead-links.txt", "dead")]}, f"(死链提交):\n  {SITE}dead-links.txt"),
    ],
)
def test_each_finding_is_told_with_what_to_do(facts, words):
    assert words in told(**facts)


def test_baidu_gets_the_parts_and_never_the_index():
    files = [
        published("sitemap.xml"),
        published("sitemap-2.xml", new=True),
        published("sitemap-index.xml", "index"),
    ]
    assert told(files=files).splitlines()[-4:] == [
        f"  {SITE}sitemap.xml  (5 URLs)",
        f"  {SITE}sitemap-2.xml  (5 URLs; new, register it)",
        "Never give Baidu the index. For other engines, add it to robots.txt:",
        f"  Sitemap: {SITE}sitemap-index.xml",
    ]


@pytest.mark.parametrize(
    ("profile", "files", "needed"),
    [
        ("baidu", {"s.txt": "part", "key.txt": "key"}, ["s.txt"]),
        ("baidu", {"s.xml": "part", "s.txt": "part", "l.txt": "long"}, ["s.xml", "l.txt"]),
        ("google", {"s.xml.gz": "part", "s.txt": "part", "d.txt": "dead"}, ["s.xml.gz"]),
        ("google", {"s.xml": "part", "i.xml": "index", "n.xml": "news"}, ["i.xml", "n.xml"]),
    ],
)
def test_which_files_an_engine_must_be_given(profile, files, needed):
    summary = Summary(SITE, files=[published(*file, profile) for file in files.items()])
    assert [file.url for file in files_to_register(summary)] == [SITE + name for name in needed]
