import json
import time

import pytest

from tests.support.pages import error, file
from tests.support.site import Answer, Site


class Webhook(Site):
    secret = "hook-s3cret"

    def __init__(self):
        super().__init__()
        self.fallback = Answer()
        self.address = f"json://127.0.0.1:{self.port}/{self.secret}"

    def titles(self, word=""):
        return [notice["title"] for notice in self.notices if word in notice["title"]]

    @property
    def notices(self):
        return [json.loads(visit.body) for visit in self.visits if visit.status == 200]


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server


@pytest.fixture
def configure(sitecomb, webhook):
    """Writes sitecomb.toml. Each keyword of a site is a key, but for `server`, which then serves
    the output folder."""

    def serve(folder):
        def answer(visit):
            path = folder / visit.target.lstrip("/")
            return file(path.read_bytes()) if path.is_file() else error(404)

        return answer

    def write(*sites, **defaults):
        tables = [("[defaults]", {"state": "kept", "notify": webhook.address, **defaults})]
        for number, keys in enumerate(sites):
            keys = {"output": f"www{number or ''}", **keys}
            if server := keys.pop("server", None):
                keys["site"] = server.origin
                server.fallback = serve(sitecomb.folder / keys["output"])
            tables.append(("[[sites]]", keys))
        lines = []
        for title, keys in tables:
            lines += [title, *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]
        draft = sitecomb.folder / "draft"
        draft.write_text("\n".join(lines))
        draft.replace(sitecomb.folder / "sitecomb.toml")

    return write


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)

    return wait
