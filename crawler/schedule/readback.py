"""Check that the public addresses serve the files that were written."""

from collections.abc import Iterable
from hashlib import sha256

from crawler.config.options import CrawlOptions
from crawler.fetch.once import fetch_once
from crawler.i18n import _
from crawler.summary import PublishedFile
from crawler.urls.site import origin_of


def read_back(files: Iterable[PublishedFile], site: str, options: CrawlOptions) -> str | None:
    """What is wrong with the first file that is not served as written."""
    # The files may be served by another host, which must not get the site's password.
    anonymous = options.model_copy(update={"header": (), "auth": None})
    for file in files:
        own = origin_of(file.url) == origin_of(site)
        response = fetch_once(file.url, follow=True, options=options if own else anonymous)
        if response.transport_error:
            message = _("{url} could not be read back ({transport_error}). Check public_url.")
        elif response.status != 200:
            message = _(
                "{url} answers {status}, not the file that was written. Serve {path} there, "
                "or correct output, public_url or after_publish."
            )
        elif sha256(response.body).hexdigest() != file.sha256:
            message = _(
                "{url} is not the file that was written to {path}. A cache, or another "
                "sitemap generator, may be answering for it."
            )
        else:
            continue
        return message.format(
            url=file.url,
            path=file.path,
            status=response.status,
            transport_error=response.transport_error,
        )
    return None
