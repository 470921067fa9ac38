"""Named values that describe the site as a whole."""

import json
from typing import Any

from crawler.i18n import pack, unpack
from crawler.store.database import Database


def get(db: Database, name: str) -> Any:
    value = db.value("SELECT value FROM metadata WHERE name = ?", name)
    return None if value is None else unpack(json.loads(value))


def put(db: Database, name: str, value: object) -> None:
    db.execute(
        "INSERT INTO metadata VALUES (?, ?)"
        " ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        name,
        json.dumps(pack(value)),
    )
