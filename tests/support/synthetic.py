"""The store of a news portal of any size, as two runs would have left it, made without a crawl.

Run `python -m tests.support.synthetic FOLDER PAGES`, then use FOLDER/state as --state.
"""

import random
import sys
import time
from contextlib import closing
from pathlib import Path

from crawler.chunks import chunks
from crawler.config.options import parse_options
from crawler.crawl.conclude import Conclusion
from crawler.hashing import url_key
from crawler.judge.url_filter import UrlFilter
from crawler.store import hosts, links, pages, runs
from crawler.store import plan as plans
from crawler.store.location import locate
from crawler.store.runs import Stop
from crawler.summary import Summary

ORIGIN = "https://portal.test"
_SECTIONS = ("news", "sport", "finance", "tech", "auto", "health", "travel", "video", "forum")
_FANOUT = 40
_MENU = range(1, 61)


def url_of(number):
    """Pages count from 1, the start page. Every thousandth is too long for Baidu's XML."""
    if number == 1:
        return ORIGIN + "/"
    slug = "%E6%96%B0%E9%97%BB" * 15 if number % 1000 == 0 else "story"
    section = _SECTIONS[number % 23 % len(_SECTIONS)]
    return f"{ORIGIN}/{section}/{2015 + number % 12}/{slug}-{number}.html"


def fill(folder, size, **options):
    """Write FOLDER/state and FOLDER/www. The second run adds, changes and removes about 1% each."""
    places = {"output": folder / "www", "state": str(folder / "state")}
    options = parse_options({"site": ORIGIN, **places, **options})
    location = locate(options.state, "portal.test")
    first = size - size // 100
    with closing(location.open()) as db:
        for night, (known, now) in enumerate([(0, first), (first, size)]):
            with db.transaction():
                run = runs.begin(db, quick=False)
                plan = plans.Plan(
                    run, 1, ORIGIN, "/", url_of(1), True, False, known + 1, options.public()
                )
                plans.save(db, plan)
                hosts.put(db, ORIGIN, hosts.Host(run, b"", None))
                _add_pages(db, range(known + 1, now + 1), run)
                _link(db, now)
                if night:
                    _age(db)
            summary = Summary(ORIGIN + "/")
            url_filter = UrlFilter(db, plan, options)
            conclusion = Conclusion(
                db, plan, options, url_filter, Stop.FINISHED, summary, options.output
            )
            conclusion.judge()
            with db.transaction():
                conclusion.publish(location.folder, {})
                runs.end(db, run, summary)
    return summary


def _add_pages(db, numbers, run):
    now = int(time.time())
    for chunk in chunks(numbers):
        db.execute_many(
            "INSERT INTO pages (id, key, url, seeded, checked_run, checked_at)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            [(n, url_key(url_of(n)), url_of(n), int(n == 1), run, now) for n in chunk],
        )
        pages.save_answers(db, (_answer(number, now) for number in chunk))


def _answer(number, now):
    answer = pages.Answer(number, now, 0, 200, title=f"第 {number} 篇：春夏秋冬与山川湖海的故事")
    answer.body_hash = answer.fingerprint = answer.sketch = number
    answer.text_length, answer.published = 2000, now - number % 3000 * 86_400
    answer.latency_ms = 3000 if number % 89 == 0 else 80
    answer.description_hash = number if number % 5 else number % 2 or None
    if number % 97 == 0:
        answer.noindex = '{"*": "<meta name=robots content=noindex>"}'
    return answer


def _link(db, size):
    """Each page links to the menu, to its children and to sixty others."""
    dice = random.Random(size)
    for chunk in chunks(range(1, size + 1)):
        targets = {}
        for number in chunk:
            child = (number - 1) * _FANOUT + 2
            related = dice.randrange(1, max(2, size - 60))
            ids = [*_MENU, *range(child, child + _FANOUT), *range(related, related + 60)]
            targets[number] = ids if child + _FANOUT <= size else [n for n in ids if n <= size]
        links.save(db, targets)


def _age(db):
    db.execute("UPDATE answers SET edited_part = 'p' WHERE page_id / 101 * 101 = page_id")
    db.execute(
        "UPDATE answers SET status = 404, reason = 'not_found', detail = '404', title = NULL,"
        " body_hash = NULL, fingerprint = NULL WHERE page_id / 103 * 103 = page_id OR page_id = 59"
    )


if __name__ == "__main__":
    print(fill(Path(sys.argv[1]), int(sys.argv[2])).listed, "URLs listed")
