import time

import pytest

from crawler.exporters.entry import Entry
from crawler.exporters.export import Exporter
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

    class Sink:
        def __init__(self, name, _kind):
            self.file = (tmp_path / name).open("wb")
            self.write = self.file.write

        def finish(self, _urls):
            self.file.close()

    options = {"mobile": True, "extensions": True, "news": "Daily"}
    exporter = Exporter(PROFILES[profile], Sink, "https://shop.test/", "both", 10, **options)
    exporter.write_sitemaps(entries)
    exporter.write_dead_links([A])
    assert {"sitemap.xml", "sitemap.txt", "dead-links.txt"} <= {f.name for f in tmp_path.iterdir()}
    for file in tmp_path.iterdir():
        assert validate(str(file), profile).files[0].findings == []
