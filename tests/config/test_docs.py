import re
from pathlib import Path

import pytest

from crawler.config.file import load
from crawler.config.options import Rule
from crawler.config.settings import SiteSettings

DOCS = Path(__file__).parents[2] / "docs"


def test_the_reference_names_every_key():
    text = (DOCS / "configuration.md").read_text("utf-8")
    keys = [*SiteSettings.model_fields, *Rule.model_fields]
    assert [key for key in keys if f"`{key}`" not in text] == []


@pytest.mark.parametrize("page", ["configuration", "scheduling", "baidu", "baidu.zh-CN"])
def test_the_examples_load(page, tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        start = "" if "[[sites]]" in example else '[[sites]]\nsite = "example.test"\n'
        (tmp_path / "example.toml").write_text(start + example, "utf-8")
        assert load(tmp_path / "example.toml").sites
