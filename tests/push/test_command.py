import signal
from dataclasses import replace

from tests.support.pages import articles, error, page


def test_a_dry_run_needs_no_token_and_a_push_does(published, sitecomb):
    urls = published.add_many(3)
    assert sitecomb.on_state("push", "example.test", "--dry-run").stdout.split()[-3:] == urls
    assert "SITECOMB_BAIDU_TOKEN" in sitecomb.on_state("push", "example.test", code=2).stderr


def test_the_sites_settings_apply_and_the_token_stays_secret(published, sitecomb, baidu):
    published.add_many(12)
    (sitecomb.folder / "sitecomb.toml").write_text(
        f'[[sites]]\nsite = "example.test"\nstate = "{sitecomb.state}"\ntoken_file = "token.txt"\n'
    )
    (sitecomb.folder / "token.txt").write_text(baidu.token + "x")
    refusal = sitecomb.run("push", "example.test", code=1)
    (sitecomb.folder / "token.txt").write_text(baidu.token)
    with published.location.lock():
        done = sitecomb.run("push", "https://www.example.test", "--json")
    [result] = done.json["engines"]
    assert (result["sent"], result["waiting"]) == (10, 2)
    assert "token" in refusal.stderr
    assert baidu.token not in refusal.text + done.text
    for file in published.location.folder.iterdir():
        assert baidu.token.encode() not in file.read_bytes()


def test_pushes_do_not_overlap_and_a_kill_repeats_nothing(published, sitecomb, baidu):
    urls = published.add_many(12)
    baidu.mishaps = [None, lambda visit: replace(baidu.receive(visit), delay=60)]
    first = sitecomb.start("push", "example.test", "--state", sitecomb.state)
    baidu.wait_for_visits(2)
    sitecomb.on_state("push", "example.test", code=4)
    first.kill()
    sitecomb.finish(first, code=-signal.SIGKILL)
    [result] = sitecomb.on_state("push", "example.test", "--json").json["engines"]
    assert (result["waiting"], result["unsure"], baidu.accepted) == (2, 0, urls[:10])


def test_from_crawl_to_both_engines(site, sitecomb, baidu, indexnow):
    site.routes = articles(3)
    sitecomb.crawl()
    sitecomb.on_state("push", site.origin)
    assert not indexnow.accepted
    sitecomb.on_state("push", site.origin, "--all")
    assert sorted(baidu.accepted) == sorted(indexnow.accepted) == sorted(map(site.url, site.routes))
    site.routes |= {
        "/post/0": page("/new", text="改写。" * 40),
        "/post/1": error(410),
        "/new": page(),
    }
    sitecomb.crawl()
    sitecomb.on_state("push", site.origin)
    assert baidu.accepted[4:] == [site.url("/new")]
    assert sorted(indexnow.accepted[4:]) == list(map(site.url, ["/new", "/post/0", "/post/1"]))


def test_pages_whose_removal_is_held_do_not_take_the_quota(site, sitecomb, baidu):
    site.routes = articles(20)
    sitecomb.crawl()
    site.routes |= {f"/post/{n}": error(404) for n in range(11)}
    sitecomb.crawl(code=3)
    sitecomb.on_state("push", site.origin)
    assert set(baidu.accepted) == {site.url("/"), *(site.url(f"/post/{n}") for n in range(11, 20))}


def test_another_host_of_the_domain_is_pointed_to_the_site_that_was_crawled(published, sitecomb):
    refusal = sitecomb.on_state("push", "news.example.test", "--dry-run", code=1)
    assert "did you mean example.test?" in refusal.stderr
