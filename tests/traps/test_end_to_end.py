import re

from tests.support.pages import error, page


def test_calendar_is_named_and_stays_the_same_size(site, sitecomb):
    def month(visit):
        if not (found := re.fullmatch(r"/events\?month=(-?\d+)", visit.target)):
            return error(404)
        n = int(found[1])
        event = ["/fair"] * (n == 450)
        return page(f"?month={n - 1}", f"?month={n + 1}", *event, text=f"{n} 月没有安排")

    site.routes = {"/": page("/events?month=500"), "/fair": page()}
    site.fallback = month
    assert "/events?month=*" in sitecomb.crawl().text
    listed, months = sitecomb.listed(), {t for t in site.targets if "month" in t}
    assert "/fair" in listed
    assert len(listed) < 12
    assert len(months) < 400

    sitecomb.crawl()
    assert {target for target in site.targets if "month" in target} <= months
    assert sitecomb.listed() == listed


def test_allow_recovers_what_was_taken_for_a_trap(site, sitecomb):
    rates = {f"/rate?n={n}": page(f"?n={min(n + 1, 199)}", text=f"汇率 {n}") for n in range(200)}
    site.routes = {"/": page("/rate?n=0"), **rates}
    site.etags = True
    assert "/rate?n=*" in sitecomb.crawl().text
    assert "/rate?n=199" not in site.targets

    assert "/rate?n=*" not in sitecomb.crawl("--allow", "/rate?n=*").text
    assert sitecomb.listed() == site.routes.keys()
