import pytest

from crawler.config.options import CrawlOptions, FileOptions
from crawler.errors import SitecombError, UsageError
from crawler.exporters.places import check_options, place
from crawler.publish.folder import check_folders

MAIN, MOBILE, CDN = "https://shop.test", "https://m.shop.test", "https://cdn.test/maps"


@pytest.mark.parametrize(
    ("options", "profile", "origin", "expected"),
    [
        ({}, "baidu", MAIN, ("", MAIN + "/blog/")),
        ({"profile": "google"}, "google", MAIN, ("", MAIN + "/blog/")),
        ({"profile": "both"}, "google", MAIN, ("google", MAIN + "/blog/google/")),
        ({}, "baidu", MOBILE, ("m.shop.test", MOBILE + "/")),
        ({}, "baidu", MAIN + ":8443", ("shop.test_8443", MAIN + ":8443/")),
        ({}, "baidu", "http://..", ("__", "http://../")),
        ({"public_url": CDN}, "baidu", MAIN, ("", CDN + "/")),
        ({"public_url": MAIN + "/地图/"}, "baidu", MAIN, ("", MAIN + "/%E5%9C%B0%E5%9B%BE/")),
        (
            {"public_url": CDN, "profile": "both"},
            "google",
            MOBILE,
            ("m.shop.test/google", CDN + "/m.shop.test/google/"),
        ),
    ],
)
def test_place(options, profile, origin, expected):
    assert place(FileOptions(**options), profile, origin, MAIN + "/blog/") == expected


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"public_url": "https://shop^test/"}, "--public-url"),
        ({"gzip": True, "profile": "both", "format": "txt"}, "--format xml"),
        ({"news": "Daily", "profile": "google", "format": "txt"}, "--format xml"),
    ],
)
def test_options_that_cannot_work(options, said):
    with pytest.raises(UsageError, match=said):
        check_options(CrawlOptions(site=MAIN, **options))


@pytest.mark.parametrize("state", ["public", "public/state/site", "link/state"])
def test_state_inside_the_output_is_refused(tmp_path, state):
    (tmp_path / "link").symlink_to("public")
    with pytest.raises(UsageError, match="--state"):
        check_folders(tmp_path / "public", tmp_path / state)


@pytest.mark.parametrize("output", ["file", "file/maps", "dangling"])
def test_an_output_that_cannot_be_a_folder(tmp_path, output):
    (tmp_path / "file").touch()
    (tmp_path / "dangling").symlink_to("nowhere")
    with pytest.raises(SitecombError, match="--output"):
        check_folders(tmp_path / output, tmp_path / "state")


def test_checking_leaves_nothing(tmp_path):
    check_folders(tmp_path / "public/maps", tmp_path / "public-state")
    assert not any(tmp_path.iterdir())
