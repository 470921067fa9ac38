"""`run` and `schedule` with two real Scrapyd nodes."""

import json
import os
import shutil
import signal
from contextlib import ExitStack
from pathlib import Path

import pytest

import crawler
from crawler.config.file import load
from crawler.crawl.node import worker_on_node
from crawler.errors import UsageError
from crawler.workers.release import release
from crawler.workers.scrapyd import NodeError
from tests.scale.senders import Senders, needs_proc, wait_until
from tests.support.pages import articles
from tests.support.scrapyd import ScrapydNode


@pytest.fixture(scope="module")
def state(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def start_node(state, tmp_path_factory):
    def start():
        own = {"SITECOMB_STATE": state, "SITECOMB_AUTH": "staff:site-s3cret"}
        return nodes.enter_context(ScrapydNode(tmp_path_factory.mktemp("node"), **own))

    with ExitStack() as nodes:
        yield start


@pytest.fixture(scope="module")
def _nodes(start_node):
    return [start_node(), start_node()]


@pytest.fixture
def nodes(_nodes, start_node):
    _nodes[:] = [node if node.is_up else start_node() for node in _nodes]
    for node in _nodes:
        node.wait_until_listening()
    return _nodes


@pytest.fixture
def configure(sitecomb, state):
    def write(nodes, *sites, **defaults):
        addresses = [getattr(node, "address", node) for node in nodes]
        tables = [("[defaults]", {"state": state, "nodes": addresses, **defaults})]
        for number, site in enumerate(sites):
            tables.append(("[[sites]]", {"site": site.origin, "output": f"www{number or ''}"}))
        (sitecomb.folder / "sitecomb.toml").write_text(
            "".join(
                title
                + "".join(f"\n{key} = {json.dumps(value)}" for key, value in keys.items())
                + "\n"
                for title, keys in tables
            )
        )

    return write


@pytest.fixture
def spread(sitecomb, portal, nodes, configure, postgres, state):
    """A run of the portal, once three jobs on the nodes are at work."""
    postgres.empty(state)
    configure(nodes, portal.site, workers=3, format="both", max_urls_per_file=200)
    senders = Senders(portal.site)
    portal.throttle(until=lambda: len(senders.requests) >= 3)
    senders.roots += [node.pid for node in nodes]
    coordinator = sitecomb.start("run", "--json")
    senders.wait_for(3)
    return coordinator, senders


@needs_proc
def test_three_jobs_write_the_files_of_one_worker(baidu, sitecomb, portal, nodes, spread):
    coordinator, senders = spread
    assert sorted(len(node.jobs("running")) for node in nodes) == [1, 2]
    sitecomb.finish(coordinator, code=None)
    assert sitecomb.files() == portal.files
    assert portal.repeats() < 0.01 * len(portal.routes)
    assert senders.requests.total() == len(portal.routes)
    pushed = [url for visit in baidu.visits for url in visit.body.split()]
    assert len(pushed) == len(set(pushed)) > 0
    # The nodes have a password for sites, but this run has none.
    assert not any(visit.headers["Authorization"] for visit in portal.site.visits)


def test_sites_are_spread_and_secrets_stay_on_the_nodes(
    sitecomb, site, other_site, nodes, configure
):
    site.routes = other_site.routes = articles(5)
    wait_until(lambda: not any(node.jobs("running") for node in nodes))
    before = [len(node.jobs()) for node in nodes]
    configure(nodes, site, other_site, auth="staff:site-s3cret", schedule="* * * * *")
    outcome = sitecomb.run("run", "--json")
    assert outcome.json["listed"] == 12
    assert [len(node.jobs()) - 1 for node in nodes] == before
    assert all(visit.headers["Authorization"] for visit in site.visits)
    assert "s3cret" not in outcome.text + "".join(node.logs() for node in nodes)


def test_the_scheduler_uses_the_nodes(sitecomb, site, nodes, configure):
    site.routes = articles(3)
    before = sum(len(node.jobs()) for node in nodes)
    configure(nodes, site, schedule="0 3 1 1 *")
    scheduler = sitecomb.start("schedule")
    wait_until(sitecomb.files)
    scheduler.terminate()
    sitecomb.finish(scheduler)
    assert sum(len(node.jobs()) for node in nodes) == before + 1


def test_without_a_usable_node_the_coordinator_crawls_and_says_why(
    sitecomb, site, nodes, configure, dead_origin
):
    site.routes = articles(3)
    dead = dead_origin.replace("//", "//coordinator:s3cret@")
    wrong_password = nodes[1].address.replace("node-s3cret", "other-s3cret")
    configure([nodes[0], wrong_password, dead], site, auth="staff:another-s3cret")
    outcome = sitecomb.run("run", "--json")
    assert sitecomb.listed() == site.routes.keys()
    problem = outcome.json["sites"][0]["problems"]["nodes"]
    for cause in ("lacks the site's auth", "refuses the password", "does not answer"):
        assert cause in problem
    assert len({visit.headers["Authorization"] for visit in site.visits}) == 1
    assert "s3cret" not in outcome.text
    assert "No node could" in sitecomb.run("status", code=1).text


def test_a_node_on_another_release_is_refused(sitecomb, site, state, configure, tmp_path):
    site.routes = articles(3)
    shutil.copytree(Path(crawler.__file__).parent, tmp_path / "code" / "crawler")
    with (tmp_path / "code" / "crawler" / "hashing.py").open("a") as source:
        source.write("# Changed.\n")
    with ScrapydNode(tmp_path, SITECOMB_STATE=state, PYTHONPATH=str(tmp_path / "code")) as node:
        node.wait_until_listening()
        configure([node], site)
        problem = sitecomb.run("run", "--json").json["sites"][0]["problems"]["nodes"]
        assert not node.jobs()
    assert f"127.0.0.1:{node.port} has another release" in problem
    assert release() in problem
    assert sitecomb.listed() == site.routes.keys()


def test_a_job_from_another_release_leaves_the_store_alone():
    """Scrapyd goes on reporting the release that it started with."""
    with pytest.raises(NodeError, match=r"another release .* \(0\.0\.1\)"):
        worker_on_node("example.test", "job", "0.0.1")


@needs_proc
def test_a_killed_job_a_killed_node_and_a_restart_lose_nothing(
    sitecomb, portal, nodes, postgres, spread
):
    coordinator, senders = spread
    portal.throttle(until=lambda: len(senders.requests) >= 5)
    survivor, doomed = sorted(nodes, key=lambda node: -len(node.jobs("running")))
    os.kill(survivor.jobs("running")[0]["pid"], signal.SIGKILL)
    doomed.kill()
    senders.wait_for(5)
    postgres.restart()
    [outcome] = sitecomb.finish(coordinator).json["sites"]
    assert sitecomb.files() == portal.files
    assert "nodes" not in outcome["problems"]
    assert f":{doomed.port} does not answer" in outcome["summary"]["warnings"][0]


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ('nodes = "http://me:s3cret@node.test"', "postgresql://"),
        ('nodes = "http://node.test:6800"', "USER:PASSWORD"),
        ('nodes = "me:s3cret@node.test:6800"', "USER:PASSWORD"),
        ('nodes = "http://me:1/s3cret@node.test"', "%2F"),
        ('nodes = "http://me:s3cret@node.test:port"', "USER:PASSWORD"),
    ],
)
def test_a_wrong_node_is_refused(tmp_path, keys, advice):
    (tmp_path / "sitecomb.toml").write_text(f'[[sites]]\nsite = "example.test"\n{keys}')
    with pytest.raises(UsageError, match=advice) as refusal:
        load(tmp_path / "sitecomb.toml")
    assert "s3cret" not in str(refusal.value)
