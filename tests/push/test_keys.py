import pytest

from crawler.config.keys import PushKeys
from crawler.errors import UsageError

TOKEN = "hushHUSH0123abcd"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        TOKEN,
        f"\r\n  {TOKEN}\u3000\r\n\r\n",
        f'"{TOKEN}"\n',
        f"# 百度搜索资源平台的准入密钥\n{TOKEN}\n",
        f"SITECOMB_BAIDU_TOKEN={TOKEN}",
        f"http://data.zz.baidu.com/urls?site=https://example.test&token={TOKEN}\r\n",
    ],
)
def test_token_files_as_people_save_them(tmp_path, monkeypatch, text, encoding):
    monkeypatch.setenv("SITECOMB_BAIDU_TOKEN", "anotherSites")
    (tmp_path / "token.txt").write_bytes(text.encode(encoding))
    assert PushKeys.load(tmp_path / "token.txt").baidu_token == TOKEN


@pytest.mark.parametrize("text", ["", f"{TOKEN}\n{TOKEN}2", f"my {TOKEN}", "\0" * 9999, None])
def test_an_unusable_token_file_is_named_but_not_quoted(tmp_path, text):
    if text is not None:
        (tmp_path / "token.txt").write_text(text)
    with pytest.raises(UsageError, match=r"token\.txt") as caught:
        PushKeys.load(tmp_path / "token.txt")
    assert TOKEN not in str(caught.value)


def test_the_environment(monkeypatch):
    assert not PushKeys.load()
    monkeypatch.setenv("SITECOMB_BAIDU_TOKEN", f"{TOKEN}\r")
    monkeypatch.setenv("SITECOMB_INDEXNOW_KEY", "hush-key")
    keys = PushKeys.load()
    assert (keys.baidu_token, keys.key_file()) == (TOKEN, {"hush-key.txt": b"hush-key"})
    assert "hush" not in repr(keys)
    monkeypatch.setenv("SITECOMB_INDEXNOW_KEY", "../../outside")
    with pytest.raises(UsageError, match="IndexNow"):
        PushKeys.load()
