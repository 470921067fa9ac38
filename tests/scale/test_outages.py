"""PostgreSQL goes away in mid-crawl."""

import random
import select
import signal
import socket
import socketserver
import threading
import time
from contextlib import suppress

from tests.scale.senders import Senders, needs_proc


@needs_proc
def test_a_crash_of_the_server_loses_nothing(sitecomb, portal, postgres):
    sitecomb.state = postgres.new_database()
    senders = Senders(portal.site)
    portal.throttle(until=lambda: len(senders.requests) >= 3)
    coordinator = sitecomb.start_crawl(*portal.options, "--workers", 3)
    senders.roots.append(coordinator.pid)
    senders.wait_for(3)
    portal.site.wait_for_visits(len(portal.site.visits) + 60)
    postgres.crash()
    assert not sitecomb.files()
    postgres.start()
    sitecomb.finish(coordinator)
    assert sitecomb.files() == portal.files
    assert portal.repeats() == 0


def test_ctrl_c_does_not_wait_for_the_server(sitecomb, portal, postgres):
    sitecomb.state = postgres.new_database()
    portal.throttle(until=lambda: False)
    coordinator = sitecomb.start_crawl()
    portal.site.wait_for_visits(12)
    postgres.crash()
    try:
        time.sleep(0.5)
        coordinator.send_signal(signal.SIGINT)
        sitecomb.finish(coordinator, code=130, timeout=60)
    finally:
        postgres.start()


class FlakyLine(socketserver.ThreadingTCPServer):
    """Hangs up on every third commit, before or after the server has heard it."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.commits = 0
        self._port, self._dice = port, random.Random(7)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def finish_request(self, client, _address):
        with socket.create_connection(("127.0.0.1", self._port)) as server, suppress(OSError):
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select([client, server], [], [])[0][0]).recv(1 << 16):
                if source is client and b"COMMIT" in data:
                    self.commits += 1
                    if self.commits % 3 == 0:
                        server.sendall(data * self._dice.randrange(2))
                        return
                (server if source is client else client).sendall(data)


def test_commits_that_are_cut_off_count_once(sitecomb, portal, postgres):
    with FlakyLine(postgres.port) as line:
        port = line.server_address[1]
        sitecomb.state = postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
        summary = sitecomb.crawl(*portal.options, "--json").json
        line.shutdown()
    assert line.commits > 20
    assert sitecomb.files() == portal.files
    assert (summary["requests"], portal.repeats()) == (len(portal.routes), 0)
