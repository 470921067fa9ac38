"""Stand-ins for the push interfaces of Baidu and IndexNow, built from their documented replies.

`mishaps` holds answers that replace the next real ones, in order; a None among them lets one pass.
"""

import json
import re

from tests.support.site import Answer, Site


def _json(status, **body):
    return Answer(json.dumps(body), status, {"Content-Type": "application/json"})


def baidu_error(status, message):
    return _json(status, error=status, message=message)


class _Engine(Site):
    path = ""

    def __init__(self):
        super().__init__()
        self.endpoint = self.url(self.path)
        self.accepted = []
        self.mishaps = []
        self.fallback = lambda visit: (self.mishaps and self.mishaps.pop(0)) or self.receive(visit)


class Baidu(_Engine):
    path = "/urls"
    token = "b4iduT0kenOfTests"

    def __init__(self):
        super().__init__()
        self.quota = 10
        self.sites = None
        """The spellings of `site` that are verified. None takes any unescaped origin."""
        self.not_valid = set()
        self.not_same_site = set()

    def receive(self, visit):
        # Baidu does not unescape its query.
        query = dict(re.findall(r"[?&](\w+)=([^&]*)", visit.target))
        site = query.get("site", "")
        urls = visit.body.decode().splitlines()
        if query.get("token") != self.token:
            return baidu_error(401, "token is not valid")
        if not ("://" in site if self.sites is None else site in self.sites):
            return baidu_error(400, "site init fail")
        if not urls or visit.headers["Content-Type"] != "text/plain":
            return baidu_error(400, "empty content")
        if len(urls) > 2000:
            return baidu_error(400, "only 2000 urls are allowed once")
        if len(urls) > self.quota:
            return baidu_error(400, "over quota")
        good = [url for url in urls if url not in self.not_valid | self.not_same_site]
        self.accepted += good
        self.quota -= len(good)
        lists = {
            name: refused
            for name in ("not_valid", "not_same_site")
            if (refused := [url for url in urls if url in getattr(self, name)])
        }
        return _json(200, remain=self.quota, success=len(good), **lists)


class IndexNow(_Engine):
    path = "/indexnow"
    key = "0123-indexnow-key-of-tests"

    def __init__(self):
        super().__init__()
        self.calls = []
        """The JSON of each call that was accepted."""
        self.key_checked = True
        self.invalid = set()

    def receive(self, visit):
        call = json.loads(visit.body)
        urls = call["urlList"]
        if call["key"] != self.key:
            return _json(403, errorCode="UserForbiddedToAccessSite")
        if not 0 < len(urls) <= 10_000:
            return _json(400, errorCode="InvalidRequestParameters")
        # A key file speaks for its own host and folder only.
        folder = call.get("keyLocation", "").rpartition("/")[0]
        if any(url.split("/")[2] != call["host"] or not url.startswith(folder) for url in urls):
            return _json(422, errorCode="InvalidRequestParameters")
        if self.invalid.intersection(urls):
            return _json(422, errorCode="InvalidRequestParameters")
        self.calls.append(call)
        self.accepted += urls
        return Answer(status=200 if self.key_checked else 202)
