"""Every finding's code, severity, wording and remedy."""

from typing import Literal, NamedTuple

from crawler.i18n import N_

Severity = Literal["error", "warning"]


class ValidationRule(NamedTuple):
    severity: Severity
    message: str
    remedy: str
    unsure_for: str = ""
    """A profile whose engine is not known to enforce this, so that it is only a warning there."""


def _error(message: str, remedy: str, unsure_for: str = "") -> ValidationRule:
    return ValidationRule("error", message, remedy, unsure_for)


def _warning(message: str, remedy: str) -> ValidationRule:
    return ValidationRule("warning", message, remedy)


_SPLIT = N_("Split it into several files.")
_REMOVE = N_("Remove it.")
_SAVE = N_("Save it as UTF-8.")
_DECLARE = N_('Start the file with <?xml version="1.0" encoding="UTF-8"?>.')

RULES = {
    # The file
    "unreadable": _error(N_("The file cannot be read."), "{value}"),
    "empty": _error(N_("The file lists no URL."), N_("Do not submit it until it lists one.")),
    "too_many_urls": _error(N_("The file has {value:,} entries; the limit is {limit:,}."), _SPLIT),
    "too_large": _error(N_("The file has {value:,} bytes; it must stay under {limit:,}."), _SPLIT),
    "gzip": _warning(N_("This engine is not known to read gzip."), N_("Submit the plain file.")),
    "encoding": _error(N_("The file is in {value}, or says that it is."), _SAVE),
    "damaged_text": _error(N_("Some bytes do not fit the encoding of the rest."), _SAVE),
    "bom": _warning(
        N_("A byte order mark comes before the first URL."), N_("Save it as UTF-8 without BOM.")
    ),
    "blank": _warning(N_("There is an empty line, or space around a URL."), _REMOVE),
    "feed": _error(N_("This engine takes no RSS or Atom feed."), N_("Submit a urlset or txt.")),
    "index": _error(
        N_("This engine does not process an index file, and one on file blocks new submissions."),
        N_("Delete it from the engine's console, and register each part."),
    ),
    "nested_index": _error(N_("An index is named by an index."), N_("Name its parts instead.")),
    "part_unchecked": _warning(
        N_("The part {value} was not checked, as it is not in the same place as its index."),
        N_("Validate that address by itself."),
    ),
    "redirect": _warning(N_("The address redirects to {value}."), N_("Submit the final address.")),
    # XML
    "malformed": _error(N_("Nothing is checked from here on."), "{value}"),
    "declaration": _error(N_("The XML declaration is missing."), _DECLARE, "google"),
    "bad_declaration": _error(N_("The XML declaration is misspelt or not first."), _DECLARE),
    "ampersand": _error(N_("A raw & makes the XML invalid."), N_("Write it as &amp;.")),
    "control_character": _error(N_("A control character makes the XML invalid."), _REMOVE),
    "after_end": _error(N_("There is text after the closing tag."), _REMOVE),
    "prefix": _error(
        N_("A namespace prefix is not declared."), N_("Declare it with xmlns: on the root.")
    ),
    "namespace": _error(
        N_("The namespace of {value} is missing or wrong."), N_("Use {expected}."), "baidu"
    ),
    "unknown_tag": _error(
        N_("The tag {value} does not belong here."), N_("Check its spelling and its place.")
    ),
    "stray_text": _error(N_("The text {value} stands outside any field."), _REMOVE),
    "missing_tag": _error(N_("{value} is missing or empty."), N_("Add it, or drop the entry.")),
    "repeated_tag": _error(N_("{value} comes twice in one entry."), N_("Keep one.")),
    "tag_order": _warning(
        N_("{value} is out of order."), N_("Write loc, lastmod, changefreq, priority.")
    ),
    # Addresses
    "not_url": _error(
        N_("{value} is not a full URL."), N_("Write it with https:// or http:// and its host.")
    ),
    "url_characters": _error(
        N_("{value} holds a character that a URL may not."),
        N_("Percent-encode it, and put nothing else beside a URL."),
    ),
    "url_too_long": _error(
        N_("{value} is {length:,} long; the limit is {limit:,}."),
        N_("Shorten it. Baidu takes longer URLs in a txt file."),
    ),
    "long_line": _warning(
        N_("{value} is {length:,} long, and may be ignored past {limit:,}."), N_("Shorten it.")
    ),
    "not_encoded": _warning(N_("{value} is not all ASCII."), N_("Write it as {expected}.")),
    "escaped_twice": _warning(
        N_("{value} holds &amp; where & is meant."), N_("Escape & once in XML, and never in txt.")
    ),
    "fragment": _warning(N_("{value} has a fragment."), N_("Remove # and what follows it.")),
    "credentials": _warning(N_("A URL holds a user name or a password."), _REMOVE),
    "duplicate": _warning(N_("{value} is listed already."), N_("Keep one.")),
    "other_host": _error(
        N_("{value} is not on {expected}."),
        N_("Give each scheme and host a file of its own, served there."),
        "baidu",
    ),
    "other_folder": _error(
        N_("{value} is outside {expected}, the folder of the sitemap."),
        N_("Serve the sitemap from the site's root, or name it in robots.txt."),
        "baidu",
    ),
    # Fields
    "lastmod": _error(
        N_("lastmod {value} is not a valid date."), N_("Write it like {expected}, or leave it out.")
    ),
    "lastmod_time": _error(
        N_("lastmod {value} is not the plain date that this engine asks for."),
        N_("Write YYYY-MM-DD."),
    ),
    "lastmod_untrue": _warning(
        N_("lastmod {value} is before 1995 or in the future."),
        N_("Give the day of the last change, or leave it out."),
    ),
    "changefreq": _error(N_("changefreq {value} is not known."), N_("Use one of: {expected}.")),
    "priority": _error(N_("priority {value} is not valid."), N_("Use a number from 0.0 to 1.0.")),
    # Extensions
    "ignored_tag": _warning(
        N_("This engine does not read {value}, so it was not checked."),
        N_("Validate with the profile of the engine that it is meant for."),
    ),
    "mobile_type": _error(
        N_("The mobile type {value} is not known."), N_("Use one of: {expected}.")
    ),
    "mobile_untyped": _warning(N_("The mobile tag has no type."), N_("Use one of: {expected}.")),
    "too_many_images": _error(N_("The page has over {limit:,} images."), N_("List fewer.")),
    "image_tag": _warning(N_("Of an image only loc is read, not {value}."), _REMOVE),
    "video_description": _error(
        N_("The video's description has over {limit:,} characters."), N_("Shorten it.")
    ),
    "video_duration": _error(
        N_("The video's duration {value} is not valid."), N_("Give seconds, from 1 to {limit:,}.")
    ),
    "publication_date": _error(
        N_("publication_date {value} is not a valid date."), N_("Write it like {expected}.")
    ),
    "too_many_news": _error(N_("The file has over {limit:,} news entries."), _SPLIT),
    "news_language": _error(
        N_("The news language {value} is not valid."),
        N_("Use a lower-case code such as en, zh-cn or zh-tw."),
    ),
    "news_old": _warning(N_("The article of {value} is over two days old."), _REMOVE),
    "hreflang": _error(
        N_("The alternate {value} has a wrong rel, repeats a code, or has one that Google lacks."),
        N_('Give each language one link, with rel="alternate" and a code such as en or zh-CN.'),
    ),
    "hreflang_self": _error(
        N_("{value} is not among its own alternates."), N_("Add a link to the page itself.")
    ),
    "hreflang_return": _error(
        N_("The alternate {value} does not link back."), N_("Give its entry the same links.")
    ),
    "hreflang_partial": _warning(
        N_("The alternate {value} lists a language that this page lacks."),
        N_("Give both entries the same links."),
    ),
}
