"""The file that `why` names is checked against the files themselves."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

from crawler.explain.files import files_holding
from crawler.explain.stores import Stores
from crawler.exporters.markup import url_of
from crawler.exporters.profiles import PROFILES
from crawler.urls.rules import UrlRules
from tests.support import synthetic


@pytest.mark.parametrize(
    "options", [{"format": "both", "profile": "both", "max_urls_per_file": 90}, {"format": "txt"}]
)
def test_every_url_is_in_the_files_that_are_named(tmp_path, monkeypatch, options):
    monkeypatch.setitem(PROFILES, "baidu", replace(PROFILES["baidu"], max_bytes=9000, max_loc=46))
    summary = synthetic.fill(tmp_path, 400, **options)
    truth = defaultdict(set)
    for file in summary.files:
        if file.kind in ("part", "long"):
            for url in re.findall(r"https://portal[^<\n]*", Path(file.path).read_text()):
                truth[file.profile, url].add(file.url)
    assert len(summary.files) > 2
    assert len(truth) >= summary.listed
    with Stores(tmp_path / "state", None).open("portal.test") as records:
        rules = UrlRules(synthetic.ORIGIN, "/", records.options)
        for (profile, url), files in truth.items():
            assert {file.url for file in files_holding(records, rules, profile, url)} == files


@pytest.mark.parametrize(
    "record",
    ["https://a.test/?a&copy='\n", "<url><loc>https://a.test/?a&amp;copy=&apos;</loc></url>"],
)
def test_a_first_url_is_kept_as_it_was_listed(record):
    assert url_of(record) == "https://a.test/?a&copy='"
