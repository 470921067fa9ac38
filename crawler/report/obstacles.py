"""What may keep listed pages out of Baidu's results, by address family."""

from array import array
from collections import Counter
from itertools import pairwise

from crawler.chunks import chunks
from crawler.i18n import N_, _
from crawler.report.families import EXAMPLES, Families, Family
from crawler.report.table import Code, Link, Links, Table
from crawler.site.families import family_of
from crawler.store import census, pages
from crawler.store.census import SLOW_MS, Obstacle
from crawler.store.database import Database
from crawler.store.findings import Findings, LinkedRedirect

_MOST_FAMILIES = 100

_JSON_LD = """<script type="application/ld+json">
{
  "@context": "https://ziyuan.baidu.com/contexts/cambrian.jsonld",
  "@id": "PAGE_URL",
  "title": "PAGE_TITLE",
  "pubDate": "YYYY-MM-DDThh:mm:ss",
  "upDate": "YYYY-MM-DDThh:mm:ss"
}
</script>"""

_WORDING = {
    Obstacle.NO_TITLE: (
        N_("Pages with no title"),
        N_("The title is the headline of a search result. Give each page one."),
    ),
    Obstacle.SHARED_TITLE: (
        N_("Pages that share a title"),
        N_("They look like copies of one page. Put each page's own subject in its title."),
    ),
    Obstacle.NO_DATE: (
        N_("Articles with no date"),
        N_(
            "Baidu shows pages without a clear date less often. Add this to their template, "
            "with each page's own address, title and Beijing times."
        ),
    ),
    Obstacle.SCRIPT_ONLY: (
        N_("Pages that only scripts link to"),
        N_("Baiduspider may not run the script. Link to them with a plain `<a href>`."),
    ),
    Obstacle.SLOW: (
        N_("Slow pages"),
        N_("Each took over {seconds} s when it was last read. A spider fetches fewer slow pages."),
    ),
    Obstacle.NO_DESCRIPTION: (
        N_("Pages with no description"),
        N_("The engine then chooses the text under the result. Add a meta description."),
    ),
    Obstacle.SHARED_DESCRIPTION: (
        N_("Pages that share a description"),
        N_("It says nothing about any one of them. Have the template use each page's summary."),
    ),
}


def obstacles_by_page(db: Database, profile: str) -> bytearray:
    """The `Obstacle` flags by page id, up to the last listed page."""
    flags = bytearray()
    ids, titles, descriptions = array("I"), array("q"), array("q")
    for id, title, description_hash, own in census.traits(db, profile):
        ids.append(id)
        flags.append(own)
        titles.append(hash(title or ""))  # 0 for none.
        descriptions.append(description_hash or 0)
    by_id = bytearray(max(ids, default=0) + 1)
    shared_titles, shared_descriptions = _repeated(titles), _repeated(descriptions)
    title_flag, description_flag = Obstacle.SHARED_TITLE.value, Obstacle.SHARED_DESCRIPTION.value
    for id, own, title_hash, description in zip(ids, flags, titles, descriptions, strict=True):
        by_id[id] = (
            own
            + title_flag * (title_hash in shared_titles)
            + description_flag * (description in shared_descriptions)
        )
    return by_id


def _repeated(hashes: "array[int]") -> set[int]:
    # Sorting takes less memory than counting.
    return {one for one, other in pairwise(sorted(hashes)) if one == other and one}


def obstacle_tables(families: Families, findings: Findings, db: Database) -> list[Table]:
    """The obstacle of most pages first."""
    tables = [_table(obstacle, families, findings) for obstacle in _WORDING]
    tables.append(_redirects(findings, families, db))
    return sorted((table for table in tables if table.total), key=lambda table: -table.total)


def _table(obstacle: Obstacle, families: Families, findings: Findings) -> Table:
    def count(family: Family) -> int:
        return sum(count for flags, count in family.obstacles.items() if flags & obstacle.value)

    def examples(family: Family) -> list[int]:
        ids = (ids for flags, ids in family.obstacle_examples.items() if flags & obstacle.value)
        return sorted(id for each in ids for id in each)[:EXAMPLES]

    hit = sorted(filter(count, families.every), key=lambda family: -count(family))
    shown = hit[:_MOST_FAMILIES]
    titled = findings.titled([id for family in shown for id in examples(family)])
    title, advice = _WORDING[obstacle]
    return Table(
        str(obstacle.name).lower().replace("_", "-"),
        _(title),
        _(advice).format(seconds=SLOW_MS // 1000),
        [_("Address family"), _("Pages"), _("Listed in the family"), _("Examples")],
        [
            (family.name, count(family), family.listed, Links.titled(titled, examples(family)))
            for family in shown
        ],
        sum(map(count, hit)),
        total_rows=len(hit),
        folded=5,
        snippet=_JSON_LD if obstacle is Obstacle.NO_DATE else "",
    )


def _redirects(findings: Findings, families: Families, db: Database) -> Table:
    counts: Counter[str] = Counter()
    examples: dict[str, LinkedRedirect] = {}
    for chunk in chunks(findings.linked_redirects()):
        ids = pages.find(db, [redirect.target for redirect in chunk])
        for redirect in chunk:
            if families.is_listed(ids.get(redirect.target)):
                counts[family := family_of(redirect.url)] += 1
                examples.setdefault(family, redirect)
    return Table(
        "redirected-links",
        _("Links that go through a redirect"),
        _("Each costs the spider a second request. Link straight to the listed address."),
        [_("Address family"), _("Addresses"), _("Example"), _("Linked from")],
        [
            (
                Code(family),
                count,
                Links([Link(example.url), Link(example.target)], in_order=True),
                Link(example.source),
            )
            for family, count in counts.most_common(_MOST_FAMILIES)
            for example in [examples[family]]
        ],
        counts.total(),
        total_rows=len(counts),
    )
