"""The Chinese guide is read without the English pages, so its examples must work as they stand."""

import re

from crawler.config.file import load
from tests.i18n.update import PACKAGE

GUIDE = (PACKAGE.parent / "docs" / "baidu.zh-CN.md").read_text("utf-8")


def settings_in(text):
    return re.findall(r"`(\w+ = [^`]+)`", text)


def test_the_settings_of_the_guide_make_a_valid_file(tmp_path):
    before, about_rules, after = re.split(r"(?ms)^(### 规则.*?)(?=^## )", GUIDE)
    site, rule = re.findall(r"(?s)```toml\n(.*?)```", GUIDE)
    # Rendering would need Chromium here.
    keys = [line for line in settings_in(before + after) if line != "render = true"]
    rule_keys = [line for line in settings_in(about_rules) if line not in rule]
    file = tmp_path / "sitecomb.toml"
    file.write_text("\n".join([site, *keys, rule, *rule_keys]), "utf-8")

    (settings,) = load(file).sites
    assert settings.rate == 5 and settings.trust_agent
    assert settings.rules[0].push == "first"
