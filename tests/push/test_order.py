from crawler.config.options import parse_options
from crawler.push.run import apply_rules
from crawler.store.push_queue import Selection
from crawler.store.pushes import backlog, queue_of


def order(published, engine="baidu"):
    paths = [
        each.url.removeprefix(published.origin)
        for each in queue_of(published.db, engine).waiting(99)
    ]
    assert backlog(published.db, engine) == len(paths)
    return paths


def set_rules(published, **by_glob):
    rules = [{"match": f"/{name}*", "push": wish} for name, wish in by_glob.items()]
    apply_rules(published.db, parse_options({"site": published.origin, "rules": rules}))


def test_the_whole_order(published):
    published.add("/list", article=0, lastmod=999)
    published.add("/", article=0, depth=0)
    published.add("/undated", "/first", "/never")
    published.add("/2023", lastmod=300)
    published.add("/fetched", lastmod=990)
    published.add("/2024", lastmod=400)
    published.next_run(days_ago=30)
    published.add("/no-longer-new", lastmod=350)
    published.next_run(days_ago=2)
    published.add("/new", lastmod=200)
    published.next_run(quick=1)
    published.add("/newer", "/new-but-fetched")
    published.next_run()
    published.add("/new-list", article=0, depth=2)
    published.fetched_by_baidu("/fetched")
    published.fetched_by_baidu("/new-but-fetched")
    set_rules(published, first="first", never=False)
    assert order(published) == [
        *("/first", "/newer", "/new", "/2024", "/no-longer-new", "/2023", "/undated"),
        *("/", "/new-list", "/list", "/new-but-fetched", "/fetched"),
    ]


def test_a_first_pass_over_several_runs_finds_nothing_new_but_a_quick_run_does(published):
    published.add("/recent", lastmod=900)
    published.next_run(quick=1, exploring=True)
    published.add("/new")
    published.next_run(exploring=True)
    published.add("/archive", lastmod=100)
    assert order(published) == ["/new", "/recent", "/archive"]


def test_a_held_backlog_lets_only_the_urgent_pass(published, baidu):
    published.add("/old", "/first")
    published.next_run(days_ago=2)
    published.add("/stale")
    published.next_run(quick=1)
    published.add("/new", "/fetched")
    published.add("/list", article=0)
    published.fetched_by_baidu("/fetched")
    set_rules(published, first="first")
    result = published.push(Selection(holds_backlog=True))
    assert baidu.accepted == [published.url("/first"), published.url("/new")]
    assert (result.deferred, result.waiting) == (True, 4)


def test_rules_follow_edits_and_later_pages_for_every_engine(published):
    published.add("/a", "/b", "https://m.example.test/a")
    set_rules(published, a=False)
    published.add("/a2", "/c")
    set_rules(published, a=False)
    assert order(published) == order(published, "indexnow") == ["/b", "/c"]
    set_rules(published, c="first")
    assert order(published) == ["/c", "/a", "/b", "/a2"]
    set_rules(published)
    assert order(published) == ["/a", "/b", "/a2", "/c"]
