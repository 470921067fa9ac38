"""Rules for the source as a whole."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "crawler"
SQL = re.compile(
    r"\b(SELECT|INSERT INTO|DELETE FROM|(CREATE|DROP|ALTER) (TEMP\w* )?(TABLE|INDEX)|PRAGMA"
    r"|UPDATE \w+ SET|WHERE|JOIN|(ORDER|GROUP) BY|IS (NOT )?NULL)\b"
)
RUNS_SQL = re.compile(r"\b_?db\.(execute|execute_many|rows?|stream|value|column|script)$")


@pytest.fixture(scope="module")
def nodes():
    return [
        (file.relative_to(PACKAGE).as_posix(), node)
        for file in sorted(PACKAGE.rglob("*.py"))
        for node in ast.walk(ast.parse(file.read_bytes()))
    ]


def test_no_two_classes_share_a_name(nodes):
    files = defaultdict(list)
    for file, node in nodes:
        if isinstance(node, ast.ClassDef):
            files[node.name.lstrip("_")].append(file)
    assert {name: found for name, found in files.items() if len(found) > 1} == {}


def holds_sql(node):
    if isinstance(node, ast.Attribute):
        return RUNS_SQL.search(ast.unparse(node))
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value)


def test_all_sql_is_in_the_store(nodes):
    files = {file for file, node in nodes if holds_sql(node)}
    assert "store/pages.py" in files
    assert sorted(file for file in files if not file.startswith("store/")) == []
