"""The structure of a urlset or an index, entry by entry."""

from crawler.exporters.profiles import Profile
from crawler.lists.markup import Element, line_of, local_name, written_name
from crawler.validate.addresses import Addresses
from crawler.validate.extensions import Extensions
from crawler.validate.fields import Fields
from crawler.validate.result import FileResult

_ORDER = ("loc", "lastmod", "changefreq", "priority")
_XML_SPACE = " \t\n\r"
_MOST_REMEMBERED = 5_000


class EntryChecks:
    def __init__(
        self, root: Element, result: FileResult, profile: Profile, addresses: Addresses
    ) -> None:
        self.parts: list[tuple[str, int]] = []
        """The sitemaps that an index names, each with its line."""
        self.extensions = Extensions(result, profile)
        self._result = result
        self._profile = profile
        self._addresses = addresses
        self._is_index = result.kind == "index"
        self._namespace = root.tag.removesuffix(local_name(root))
        self._tag = self._namespace + ("sitemap" if self._is_index else "url")
        self._names = _ORDER[:2] if self._is_index else _ORDER
        fields = Fields(profile)
        self._checks = {1: fields.lastmod, 2: fields.changefreq, 3: fields.priority}
        self._ranks = {self._namespace + name: rank for rank, name in enumerate(self._names)}
        # Most values come again and again, so those that passed are not checked twice.
        self._passed: list[set[str | None]] = [set() for _name in self._names]

    def check(self, entries: list[Element]) -> None:
        for entry in entries:
            if entry.tag == self._tag:
                self._result.entries += 1
                self._entry(entry)
            elif self._is_foreign(entry):
                self._result.add("ignored_tag", line_of(entry), written_name(entry))
            else:
                self._result.add("unknown_tag", line_of(entry), written_name(entry))
            if entry.tail != "\n":
                self.check_no_text(entry.tail, entry)

    def check_no_text(self, text: str | None, near: Element) -> None:
        if text and not text.isspace():
            self._result.add("stray_text", line_of(near), text.strip())

    def _entry(self, entry: Element) -> None:
        ranks, passed = self._ranks, self._passed
        loc = ""
        others = []
        present = 0  # One bit for each field, by rank.
        if entry.text:
            self.check_no_text(entry.text, entry)
        for child in entry:
            if child.tail:
                self.check_no_text(child.tail, child)
            rank = ranks.get(child.tag)
            if rank is None:
                others.append(child)
                continue
            if present >> rank:
                code = "repeated_tag" if present >> rank & 1 else "tag_order"
                self._result.add(code, line_of(child), self._names[rank])
            present |= 1 << rank
            if len(child):
                self._result.add("unknown_tag", line_of(child[0]), written_name(child[0]))
            if not rank:
                loc = (child.text or "").strip(_XML_SPACE)
                if loc and not self._addresses.is_plain(loc):
                    self._addresses.check(loc, line_of(child))
            elif (text := child.text) not in passed[rank]:
                self._field(child, rank, text)
        if not loc:
            self._result.add("missing_tag", line_of(entry), "loc")
        elif self._is_index and len(self.parts) < self._profile.max_urls:
            self.parts.append((loc, line_of(entry)))
        if others:
            self._others(loc, others)

    def _field(self, tag: Element, rank: int, written: str | None) -> None:
        text = (written or "").strip(_XML_SPACE)
        if objection := self._checks[rank](text):
            self._result.add(objection[0], line_of(tag), text or '""', expected=objection[1])
        elif len(self._passed[rank]) < _MOST_REMEMBERED:
            self._passed[rank].add(written)

    def _others(self, loc: str, tags: list[Element]) -> None:
        foreign = []
        for tag in tags:
            if self._is_foreign(tag):
                foreign.append(tag)
            else:
                self._result.add("unknown_tag", line_of(tag), written_name(tag))
        self.extensions.check(loc, foreign)

    def _is_foreign(self, tag: Element) -> bool:
        name = local_name(tag)
        return tag.tag != self._namespace + name and name not in ("url", "sitemap", *self._names)
