"""A template as one HTML file that needs nothing else, and whose policy lets nothing else run."""

import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from crawler.i18n import _, language_tag, ngettext
from crawler.printable import printable

_TEMPLATES = Path(__file__).parent / "templates"


def write_html(template: str, file: BinaryIO, origin: str = "", **values: object) -> None:
    """URLs are shown without `origin`."""
    style, script = ((_TEMPLATES / name).read_text("utf-8") for name in ("page.css", "page.js"))
    policy = (
        f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)};"
        " base-uri 'none'; form-action 'none'"
    )
    frame = {"lang": language_tag(), "style": style, "script": script, "policy": policy}
    html = _environment().get_template(template).render(origin=origin, **frame, **values)
    file.write(html.encode(errors="replace"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"_": _, "ngettext": ngettext}
    environment.filters |= {
        "number": "{:,}".format,
        "printable": printable,
        "readable": _readable,
        "kind": lambda cell: type(cell).__name__,
    }
    return environment


def _source(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


@pass_context
def _readable(context: Context, url: str) -> str:
    """Without the site's own origin, and with Chinese as characters unless it is not UTF-8."""
    origin = context["origin"]
    short = url.removeprefix(origin) if url.startswith(origin + "/") else url
    decoded = unquote(short)
    return printable(short if "\ufffd" in decoded or decoded.isascii() else decoded)
