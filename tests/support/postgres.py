"""A real PostgreSQL on loopback, which asks for a password."""

import os
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import pytest

from tests.support.site import closed_port

_SETTINGS = """
listen_addresses = '127.0.0.1'
port = {port}
unix_socket_directories = ''
fsync = {fsync}
"""


def missing(what):
    """Skip the test, but never in CI."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")


class PostgresServer:
    password = "pg-s3cret"

    def __init__(self, fsync=False):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        if not (initdb and find_spec("psycopg")):
            missing("PostgreSQL or psycopg")
        self._programs = Path(initdb).resolve().parent
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
        self._folder = Path(tempfile.mkdtemp(prefix="sitecomb-postgres-"))
        self._databases = count()
        if self._user:
            shutil.chown(self._folder, self._user)
        (self._folder / "password").write_text(self.password)
        # An order that differs from the bytes', as most servers have.
        order = ("--locale=C", "--encoding=UTF8", "--locale-provider=icu", "--icu-locale=en")
        login = ("--username=admin", "--pwfile=password", "--auth=scram-sha-256")
        self._run("initdb", "--no-sync", *order, *login)
        with closed_port() as self.port, (self._folder / "data/postgresql.conf").open("a") as file:
            file.write(_SETTINGS.format(port=self.port, fsync="on" if fsync else "off"))
        self.start()
        self.execute(f"CREATE ROLE crawler LOGIN PASSWORD '{self.password}'")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.crash()
        finally:
            shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def crash(self):
        """Stop with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def restart(self):
        self.crash()
        self.start()

    def new_database(self):
        """Its address, for a user who owns it and has no other rights."""
        name = f"state{next(self._databases)}"
        self.execute(f"CREATE DATABASE {name} OWNER crawler")
        return self.address(name)

    def empty(self, address):
        name = address.rpartition("/")[2]
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")
        self.execute(f"CREATE DATABASE {name} OWNER crawler")

    def address(self, database, user="crawler"):
        return f"postgresql://{user}:{self.password}@127.0.0.1:{self.port}/{database}"

    def execute(self, sql):
        import psycopg

        with psycopg.connect(self.address("postgres", "admin"), autocommit=True) as connection:
            connection.execute(sql)

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, *arguments, "--pgdata=data"],
            cwd=self._folder,
            user=self._user,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
