"""Which statuses are failures, and what they cost."""

import pytest

from tests.support.pages import error, page


@pytest.mark.parametrize("status", [202, 204, 300, 302, 400, 403, 405, 412, 451])
def test_an_odd_status_keeps_the_verdict_and_costs_one_more_request(site, crawl, status):
    others = {f"/{number}": page() for number in range(5)}
    site.routes = {"/": page("/a", *others), "/a": page(), **others}
    crawl()
    site.routes["/a"] = error(status)
    site.visits.clear()
    crawl()
    assert "/a" in crawl.listed()
    assert len(site.visits_to("/a")) == 2
