"""Where a site stands with each engine, for the commands that report on it."""

from crawler.hashing import url_key
from crawler.store import metadata
from crawler.store.baidu_queue import BAIDU, BaiduQueue
from crawler.store.change_queue import ChangeQueue
from crawler.store.database import Database
from crawler.store.push_log import PushLog, PushRecord, PushState
from crawler.store.push_queue import PushQueue

__all__ = ["BAIDU", "INDEXNOW", "BaiduQueue", "backlog", "has_pushed", "queue_of", "state_of"]

INDEXNOW = "indexnow"


def queue_of(db: Database, engine: str) -> PushQueue:
    return BaiduQueue(db) if engine == BAIDU else ChangeQueue(db, engine)


def backlog(db: Database, engine: str) -> int:
    return queue_of(db, engine).backlog()


def has_pushed(db: Database, engine: str) -> bool:
    """Whether the site uses the engine, even if it has had no change to send yet."""
    return bool(metadata.get(db, f"{engine}_start")) or PushLog(db, engine, "baidu").has_pushed()


def state_of(db: Database, url: str) -> list[PushRecord]:
    """Where `url` stands with Baidu, and with each other engine that the site has pushed to."""
    key, engines = url_key(url), [BAIDU]
    # Steps through the primary key, where DISTINCT would read every row.
    engine = ""
    while engine := db.value("SELECT min(engine) FROM pushes WHERE engine > ?", engine):
        engines.append(engine)
    records = (
        PushRecord(queue.engine, PushState.WAITING, None)
        if queue.holds(key)
        else queue.record_of(key)
        for queue in (queue_of(db, engine) for engine in dict.fromkeys(engines))
    )
    return list(filter(None, records))
