import re
import subprocess
import sys
from string import Formatter

import polib
import pytest

from crawler.i18n import _, language_tag, ngettext, set_language
from tests.i18n.update import FILES, source_messages, update

REMEDY = "see docs/translating.md"


@pytest.fixture(scope="module", params=FILES, ids=lambda file: file.name)
def catalogue(request):
    return polib.pofile(str(request.param), check_for_duplicates=True)


def fields(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


def typed_words(text):
    """Commands, options and variables, which the reader has to type as they are."""
    return set(re.findall(r"`[^`]+`|--[a-z][a-z-]*|[A-Za-z]+(?:_[A-Za-z]+)+", text))


def test_the_catalogue_has_exactly_the_messages_of_the_sources(catalogue):
    wanted = {(entry.msgid, entry.msgid_plural) for entry in source_messages().values()}
    assert {(entry.msgid, entry.msgid_plural) for entry in catalogue} == wanted, REMEDY


def test_no_message_is_untranslated_fuzzy_or_obsolete(catalogue):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == [], REMEDY


@pytest.mark.parametrize("parts", [fields, typed_words])
def test_translations_keep(catalogue, parts):
    unlike = [
        text
        for entry in catalogue.translated_entries()
        for text in entry.msgstr_plural.values() or [entry.msgstr]
        if parts(text) != parts(entry.msgid_plural or entry.msgid)
    ]
    assert unlike == []


@pytest.mark.parametrize(
    "call", ['_(f"{n} pages")', 'N_("%d" % n)', '_("{}".format(n))', 'ngettext("a", f"{n}", n)']
)
def test_a_message_that_is_put_together_first_is_refused(tmp_path, call):
    (tmp_path / "code.py").write_text(call)
    with pytest.raises(ValueError, match=r"code\.py:1"):
        source_messages(tmp_path)


def test_updating_keeps_translations_and_names_what_is_left_to_do(tmp_path):
    (tmp_path / "code.py").write_text("""f"# {_('Kept')}"; _(TABLE["key"]); N_("New")""")
    (tmp_path / "page.html").write_text('{{ ngettext("{n} page", "{n} pages", n).format(n=n) }}')
    file = tmp_path / "zh_CN.po"
    file.write_text('msgid "Gone"\nmsgstr "没了"\n\nmsgid "Kept"\nmsgstr "保留"\n', "utf-8")
    left = [(entry.msgid, bool(entry.obsolete)) for entry in update(file, tmp_path)]
    assert left == [("New", False), ("{n} page", False), ("Gone", True)]
    assert polib.pofile(str(file)).find("Kept").msgstr == "保留"
    once = file.read_bytes()
    update(file, tmp_path)
    assert file.read_bytes() == once


@pytest.mark.parametrize(
    ("variables", "chosen", "tag"),
    [
        ("LANG=zh_CN.UTF-8", None, "zh-CN"),
        ("LANG=zh_SG.GBK", None, "zh-CN"),
        ("LANG=zh_TW", None, "zh-CN"),
        ("LANG=en_US LC_MESSAGES=zh", None, "zh-CN"),
        ("LANG=en_US LC_ALL=zh_CN.utf8 LANGUAGE=", None, "zh-CN"),
        ("LC_ALL=en_US LANGUAGE=fr:zh_CN:en", None, "zh-CN"),
        ("LANG=zh_CN LANGUAGE=en_US:zh_CN", None, "en"),
        ("LANG=zh_CN LC_ALL=C", None, "en"),
        ("LANG=de_DE", None, "en"),
        ("", None, "en"),
        ("LANG=zh_CN", "en", "en"),
        ("LANGUAGE=en", "zh", "zh-CN"),
    ],
)
def test_the_language_follows_the_choice_and_then_the_locale(monkeypatch, variables, chosen, tag):
    monkeypatch.delenv("LC_ALL")
    for variable in variables.split():
        monkeypatch.setenv(*variable.split("="))
    set_language(chosen)
    assert language_tag() == tag
    assert _("Baidu") == ("Baidu" if tag == "en" else "百度")
    assert ngettext("{count} click", "{count} clicks", 2).isascii() == (tag == "en")
    assert _("") == ""


def test_english_does_not_load_the_catalogue():
    code = "import sys; from crawler.cli import main; main([]); sys.exit('polib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
