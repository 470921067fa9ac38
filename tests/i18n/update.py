"""Bring the catalogues in line with the sources: `python -m tests.i18n.update`."""

import ast
from pathlib import Path

import polib
from jinja2 import Environment
from jinja2.ext import extract_from_ast

import crawler
from crawler.i18n import CATALOGUES

PACKAGE = Path(crawler.__file__).parent
FILES = [file for file in CATALOGUES.values() if file]

_MARKERS = ("_", "N_", "ngettext")


def source_messages(package=PACKAGE):
    """Untranslated entries by msgid, in the order of the sources."""
    entries = {}
    for file in sorted([*package.rglob("*.py"), *package.rglob("*.html")]):
        place = (file.relative_to(package).as_posix(), "")
        read = _in_python if file.suffix == ".py" else _in_template
        for singular, *plural in filter(None, read(file)):
            entry = entries.setdefault(singular, polib.POEntry(msgid=singular))
            if plural:
                entry.msgid_plural, entry.msgstr_plural = plural[0], {0: ""}
            if place not in entry.occurrences:
                entry.occurrences.append(place)
    return entries


def _in_python(file):
    # Not xgettext or Babel: they miss the calls that stand inside an f-string.
    nodes = ast.walk(ast.parse(file.read_bytes()))
    calls = [
        node
        for node in nodes
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in _MARKERS
    ]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        texts = call.args[:2]
        if all(isinstance(text, ast.Constant) for text in texts):
            yield [text.value for text in texts]
        elif any(_is_text(node) for text in texts for node in _parts(text)):
            raise ValueError(f"{file}:{call.lineno}: a message must be one plain literal")


def _parts(node):
    """What a text is put together from. The key of a look-up is not a part of it."""
    yield node
    if not isinstance(node, ast.Subscript):
        for child in ast.iter_child_nodes(node):
            yield from _parts(child)


def _is_text(node):
    return isinstance(node, ast.JoinedStr) or (
        isinstance(node, ast.Constant) and isinstance(node.value, str)
    )


def _in_template(file):
    # Only parsed, never rendered.
    tree = Environment().parse(file.read_text("utf-8"))
    for _line, _marker, texts in extract_from_ast(tree, _MARKERS, babel_style=False):
        yield texts


def update(file, package=PACKAGE):
    """Return what is left to do: new messages, and old ones kept in case they were reworded."""
    catalogue = polib.pofile(str(file), wrapwidth=0)
    known = {entry.msgid: entry for entry in catalogue}
    catalogue.clear()
    for entry in source_messages(package).values():
        old = known.pop(entry.msgid, None)
        if old and old.msgid_plural == entry.msgid_plural:
            old.occurrences, old.obsolete = entry.occurrences, False
            entry = old
        catalogue.append(entry)
    for entry in known.values():
        entry.obsolete = True
        if entry.msgstr or any(entry.msgstr_plural.values()):
            catalogue.append(entry)
    catalogue.save(newline="\n")
    return [entry for entry in catalogue if not entry.translated()]


if __name__ == "__main__":
    for file in FILES:
        for entry in update(file):
            print(f"{file.name}: {'delete' if entry.obsolete else 'translate'}: {entry.msgid}")
