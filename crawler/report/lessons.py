"""The table of what the crawls have learned about the site."""

import time
from collections import defaultdict
from collections.abc import Iterator

from crawler.explain.learned import SLOT_ROLES, noisy_parts, parameter_text, random_links_line
from crawler.i18n import _, ngettext
from crawler.report.table import MOST_ROWS, Cell, Code, Link, Table
from crawler.site.model import RESTLESS_FOR
from crawler.store import contents, date_slots, parameters, second_looks
from crawler.store.database import Database

_Row = tuple[Cell, Cell, Cell]


def learned_table(db: Database) -> Table:
    rows = [*_dates(db), *_parameters(db), *_noise(db)]
    return Table(
        "learned",
        _("What sitecomb has learned"),
        _("If one is wrong, a rule's `date`, `content`, `ignore` or `keep_params` overrides it."),
        [_("Part, parameter or family"), _("Finding"), _("Evidence")],
        rows[:MOST_ROWS],
        len(rows),
        in_csv=False,
    )


def _dates(db: Database) -> Iterator[_Row]:
    for slot in date_slots.get_all(db):
        pages = ngettext("{count:,} sampled page", "{count:,} sampled pages", slot.pages)
        yield Code(slot.slot), _(SLOT_ROLES[slot.role]), pages.format(count=slot.pages)


def _parameters(db: Database) -> Iterator[_Row]:
    for learned in parameters.learned(db):
        if learned.is_dropped:
            finding = (
                _("Changes nothing under {scope}, and is dropped.")
                if learned.checked_run
                else _("Looks like a session id under {scope}, and is dropped.")
            ).format(scope=learned.parameter.scope)
            yield Code(parameter_text(learned.parameter)), finding, Link(learned.example)


def _noise(db: Database) -> Iterator[_Row]:
    families: defaultdict[str, list[str]] = defaultdict(list)
    for family, look in sorted(second_looks.every(db).items()):
        for part in noisy_parts(db, look):
            families[part].append(family)
        if look.random_links:
            yield Code(family), random_links_line(look.random_links), _("Two requests for one page")
    for part, seen_in in sorted(families.items()):
        yield Code(part), _("Differs at every request, and is ignored."), Code(seen_in[0])
    restless = contents.restless_slots(db, int(time.time()) - RESTLESS_FOR)
    for part in sorted(set(restless.values()) - families.keys()):
        yield Code(part), _("Changes by itself, and moves no date."), _("Many pages in one run")
