"""Data flows one way, so imports do too. One that only names a type does not count."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("crawler/**/*.py")
}
READERS = [
    "build",
    "explain",
    "exporters",
    "logs",
    "publish",
    "push",
    "report",
    "store",
    "validate",
]


def imported(node):
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        assert not node.level, "Imports are absolute."
        names = (f"{node.module}.{alias.name}" for alias in node.names)
        yield from (name if name in FILES else node.module for name in names)
    for child in ast.iter_child_nodes(node):
        yield from imported(child)


def package_of(module):
    return module.removeprefix("crawler.").partition(".")[0]


@pytest.fixture(scope="module")
def modules():
    return {
        name: FILES.keys() & imported(ast.parse(path.read_bytes())) for name, path in FILES.items()
    }


@pytest.fixture(scope="module")
def packages(modules):
    graph = {package_of(name): set() for name in modules}
    for name, used in modules.items():
        graph[package_of(name)] |= set(map(package_of, used)) - {package_of(name)}
    return graph


@pytest.mark.parametrize("level", ["modules", "packages"])
def test_there_is_no_cycle(level, request):
    graph = request.getfixturevalue(level)
    assert set(TopologicalSorter(graph).static_order()) == graph.keys()


@pytest.mark.parametrize("reader", READERS)
def test_readers_of_the_store_know_nothing_of_the_crawl(reader, packages):
    reached = {reader}
    while more := set().union(*map(packages.get, reached)) - reached:
        reached |= more
    assert not reached & {"crawl", "pipelines", "render", "schedule", "cli"}
