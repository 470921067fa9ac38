"""Messages that are stored in one language and read in another."""

import copy
import json
import pickle

import pytest
from markupsafe import Markup

from crawler.errors import SitecombError
from crawler.i18n import _, edited, joined, ngettext, pack, set_language, unpack
from crawler.schedule.outcome import Outcome, Topic
from crawler.schedule.state import Notice, SchedulerState, keep, recall
from crawler.store.location import locate


def nested():
    error = SitecombError(_("No run of {site} is under way.").format(site="例子.cn {0}"))
    return _("The node {node} will not crawl: {problem}").format(node="a", problem=error)


def counted(count):
    return ngettext(
        "{count} URL was rejected as invalid or as another site's.",
        "{count} URLs were rejected as invalid or as another site's.",
        count,
    ).format(count=count)


MAKERS = {
    "bare": lambda: _("No schedule is set."),
    "nested": nested,
    "error": lambda: str(SitecombError(nested())),
    "singular": lambda: counted(1),
    "plural": lambda: counted(2),
    "spec": lambda: _("URLs listed: {count:,}.").format_map({"count": 1204}),
    "joined": lambda: joined("\n", [nested(), "", "plain", counted(2)]),
    "added": lambda: "timeout: " + nested() + "!",
    "copied": lambda: pickle.loads(pickle.dumps(copy.deepcopy(nested()))),
    "edited": lambda: edited(nested(), str.upper),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_stored_message_comes_out_in_the_readers_language(make):
    texts, stored = {}, {}
    for language in ("zh", "en"):
        set_language(language)
        texts[language], stored[language] = make(), json.dumps(pack({"lines": [make()]}))
    assert texts["zh"] != texts["en"]
    assert stored["zh"] == stored["en"]
    for language, text in texts.items():
        set_language(language)
        read = unpack(json.loads(stored["zh"]))
        assert read == {"lines": [text]}
        assert json.dumps(pack(read)) == stored["zh"]


def test_a_field_that_the_message_does_not_show_is_not_stored():
    assert "s3cret" not in pack(_("{site}: ok").format(site="a", token="s3cret"))


def test_a_secret_is_edited_out_of_what_is_stored():
    hidden = edited(nested(), lambda text: text.replace(".cn", "***"))
    assert "例子***" in hidden
    assert ".cn" not in pack(hidden)


def test_braces_and_conversions_survive():
    message = _("{{{name!r}}} {number.real:.1f}").format(name="a", number=2)
    assert unpack(pack(message)) == message == "{'a'} 2.0"


def test_a_message_is_still_escaped_beside_markup():
    assert _("a < b") + Markup("<br>") == "a &lt; b<br>"


@pytest.mark.parametrize(
    "text",
    [
        "第 2 行",
        "\x1e",
        "\x1e7\x1f",
        '\x1e["{a.__class__}", {"a": ["x"]}, null, 1]\x1f',
        '\x1e["a", null, "b", "c", 5]\x1f',
        "\x1e" + "[" * 5000 + "\x1f",
    ],
)
def test_other_text_is_read_as_it_is(text):
    assert unpack(text) == text


def test_an_imitation_cannot_grow_without_end():
    part = "x"
    for _level in range(50):
        part = ["{a}" * 1000, {"a": [part]}, None, 1]
    assert len(unpack(f"\x1e{json.dumps(part)}\x1f")) <= 20_000


def test_the_schedulers_state_has_no_language(tmp_path):
    location = locate(str(tmp_path), "example.com")
    location.make_folder()
    set_language("zh")
    state = SchedulerState(outbox={"crawl": Notice(title=counted(1), body=nested())})
    state.record(Outcome(False, checked={Topic.CRAWL: counted(2)}), 1)
    state.record(Outcome(False, checked={Topic.CRAWL: nested()}), 2)
    keep(location, state)
    set_language("en")
    read = recall(location)
    assert read.problems[Topic.CRAWL].text == read.outbox["crawl"].body == nested()
    assert read.outbox["crawl"].title == counted(1)
