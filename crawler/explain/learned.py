"""What the crawls have learned about a site, as data and in words."""

from dataclasses import dataclass, field

from crawler.i18n import N_, _
from crawler.site.families import family_of, section_of
from crawler.store import contents, second_looks, traps
from crawler.store.database import Database
from crawler.store.date_slots import SlotRole
from crawler.store.second_looks import SecondLook
from crawler.urls.learned import ANY_OTHER, ANY_TOKEN, Parameter

SLOT_ROLES = {
    SlotRole.OWN: N_("Holds each page's own date."),
    SlotRole.SHARED: N_("Holds one day on most pages. It dates a new page, and moves no date."),
    SlotRole.STAMP: N_("Holds the day of a rebuild, and is ignored."),
    SlotRole.TEMPLATE: N_("Holds the same date on most pages, and is ignored."),
    SlotRole.TODAY: N_("Holds today's date, and is ignored."),
    SlotRole.LIST: N_("Holds the dates of other pages, and is ignored."),
}


@dataclass
class LearnedFamily:
    pattern: str
    noisy_parts: list[str] = field(default_factory=list)
    """The slots that differ between two requests for one page."""
    random_links: int = 0
    holds_trap: bool = False


def learned_family(db: Database, url: str) -> LearnedFamily:
    family = LearnedFamily(family_of(url))
    if look := second_looks.every(db).get(family.pattern):
        family.noisy_parts, family.random_links = noisy_parts(db, look), look.random_links
    family.holds_trap = not {family.pattern, section_of(url)}.isdisjoint(traps.confirmed(db))
    return family


def noisy_parts(db: Database, look: SecondLook) -> list[str]:
    return sorted({contents.slot_name(db, slot) for slot in look.noisy_slots})


def random_links_line(count: int) -> str:
    return _("Links that are drawn at random on each page: up to {count:,}.").format(count=count)


def parameter_text(parameter: Parameter) -> str:
    """Such as `from=home`, or `t=*` where the value does not matter."""
    return (
        f"{parameter.name}={'*' if parameter.value in (ANY_TOKEN, ANY_OTHER) else parameter.value}"
    )
