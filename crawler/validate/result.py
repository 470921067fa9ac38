"""What validation found: one model behind the text, the JSON and the Python API."""

from collections import Counter
from dataclasses import asdict, dataclass, field

from crawler.i18n import _
from crawler.urls.credentials import without_credentials
from crawler.validate.rules import RULES, Severity

MAX_SHOWN = 10
"""Findings kept of each code in a file. The rest are only counted."""

_LONGEST_QUOTE = 300


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    severity: Severity
    line: int | None
    """None for the file as a whole."""
    message: str
    remedy: str


@dataclass(slots=True)
class FileResult:
    source: str
    profile: str
    kind: str | None = None
    """urlset, index, feed or txt; None if the file could not be read."""
    entries: int = 0
    size: int = 0
    """Bytes after gunzip."""
    findings: list[Finding] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    """Of all findings by code, kept or not."""

    def add(self, code: str, line: int | None = None, value: object = "", **fields: object) -> None:
        self.counts[code] += 1
        if self.counts[code] > MAX_SHOWN:
            return
        if isinstance(value, str):
            value = without_credentials(value)
            value = value if len(value) <= _LONGEST_QUOTE else value[:_LONGEST_QUOTE] + "…"
        rule = RULES[code]
        message, remedy = (_(text).format(value=value, **fields) for text in rule[1:3])
        self.findings.append(Finding(code, self._severity(code), line, message, remedy))

    def total(self, severity: Severity) -> int:
        return sum(n for code, n in self.counts.items() if self._severity(code) == severity)

    @property
    def valid(self) -> bool:
        return not self.total("error")

    def to_json(self) -> dict[str, object]:
        return {
            "source": self.source,
            "valid": self.valid,
            "kind": self.kind,
            "entries": self.entries,
            "bytes": self.size,
            "counts": dict(self.counts),
            "findings": [asdict(finding) for finding in self.findings],
        }

    def _severity(self, code: str) -> Severity:
        rule = RULES[code]
        return "warning" if rule.unsure_for == self.profile else rule.severity


@dataclass(slots=True)
class Validation:
    profile: str
    files: list[FileResult]
    """Each file named, followed by its parts if it is an index."""

    @property
    def valid(self) -> bool:
        return all(file.valid for file in self.files)

    def to_json(self) -> dict[str, object]:
        return {
            "valid": self.valid,
            "profile": self.profile,
            "listed": sum(file.entries for file in self.files if file.kind != "index"),
            "errors": sum(file.total("error") for file in self.files),
            "warnings": sum(file.total("warning") for file in self.files),
            "files": [file.to_json() for file in self.files],
        }
