"""The tables, as a list of migrations. A released migration never changes: add a new one.

Each folder of `migrations/` is one migration, made of its SQL files in the order of their names.
Times are Unix seconds, flags are 0 or 1, and hashes are those of `crawler.hashing`.
"""

from pathlib import Path

from crawler.errors import SitecombError
from crawler.i18n import _
from crawler.store.database import Database

MIGRATIONS = tuple(
    "".join(file.read_text(encoding="utf-8") for file in sorted(folder.glob("*.sql")))
    for folder in sorted(
        Path(__file__).with_name("migrations").glob("[0-9]*"), key=lambda folder: int(folder.name)
    )
)


def migrate(db: Database) -> None:
    """Bring the store up to this release's format, all or nothing."""
    if db.schema_version() == len(MIGRATIONS):
        return
    with db.transaction():
        version = db.schema_version()
        if version > len(MIGRATIONS):
            raise SitecombError(
                _(
                    "The state in {place} is from a newer sitecomb. Upgrade sitecomb to use it."
                ).format(place=db.place)
            )
        db.set_schema_version(len(MIGRATIONS))
        for migration in MIGRATIONS[version:]:
            db.script(migration.format_map(db.dialect))
