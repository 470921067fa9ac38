import time

import pytest

from crawler.config.options import CrawlOptions
from crawler.exporters.entry import Entry, Sitemap
from crawler.exporters.files import write_files
from crawler.exporters.profiles import PROFILES
from crawler.validate.sources import validate

A, B = "https://shop.test/en?a&b", "https://shop.test/zh"


@pytest.mark.parametrize("profile", PROFILES)
def test_every_kind_of_file_that_the_exporter_writes(tmp_path, profile):
    now = int(time.time())
    video = {"thumbnail": B, "title": "<t>", "description": "长" * 3000, "player": B}
    extras = {
        "images": [f"{B}/{n}.png" for n in range(1200)],
        "videos": [video | {"duration": 60, "published": now}],
        "alternates": {"en": A, "zh-Hans": B, "x-default": A},
        "news": {"title": "A & B", "language": "zh-CN", "published": now},
    }
    entries = [Entry(url, now, "daily", 0.85, "pc,mobile", extras) for url in (A, B)]

    options = CrawlOptions.model_construct(
        profile=profile, format="both", mobile=True, images=True, news="Daily"
    )
    sitemap = Sitemap(profile, "https://shop.test", "", "https://shop.test/", entries, [A])
    files = write_files([sitemap], options, tmp_path / "www", tmp_path / "state").files
    assert {"part", "dead"} <= {file.kind for file in files}
    for file in files:
        assert validate(file.path, profile).files[0].findings == []
