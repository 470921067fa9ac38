"""Where the state goes when no folder is named."""

import os
import sys

import pytest

from crawler.errors import SitecombError
from crawler.store import location
from crawler.store.location import locate, state_root

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The folders are Linux's.")


@pytest.fixture
def service_folder(tmp_path, monkeypatch):
    """Not made yet. Nothing can be made in the user's home."""
    (tmp_path / "home").touch()
    monkeypatch.delenv("XDG_STATE_HOME")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(location, "SERVICE_FOLDER", tmp_path / "service")
    return tmp_path / "service"


def test_a_user_without_a_home_can_use_postgresql(service_folder, postgres):
    address = postgres.new_database()
    with pytest.raises(SitecombError) as refusal, locate(address, "example.test").lock():
        pass
    assert f"Create {service_folder}" in str(refusal.value)
    assert "--state" not in str(refusal.value)

    service_folder.mkdir()
    with locate(address, "example.test").lock():
        assert (service_folder / "example.test").is_dir()


def test_only_state_that_is_at_home_already_stays_there(service_folder, tmp_path):
    service_folder.mkdir()
    (tmp_path / "home").unlink()
    (tmp_path / "home").mkdir()
    assert state_root(None) == service_folder
    (personal := tmp_path / "home/.local/state/sitecomb").mkdir(parents=True)
    assert state_root(None) == personal


def test_the_service_folder_of_another_user_is_left_alone(service_folder, monkeypatch):
    service_folder.mkdir()
    monkeypatch.setattr(os, "geteuid", lambda: service_folder.stat().st_uid + 1)
    assert state_root(None) != service_folder


def test_xdg_state_home_comes_first(service_folder, tmp_path, monkeypatch):
    service_folder.mkdir()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "chosen"))
    assert state_root(None) == tmp_path / "chosen/sitecomb"
