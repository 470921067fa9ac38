"""The event loop for Windows.

pycurl needs the selector loop, and Playwright needs a child process, which on Windows only the
other loop can run. This is the selector loop, with threads that serve a child's pipes.
"""

import asyncio
import io
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Thread
from typing import Any, cast

_BLOCK = 1 << 16


class WindowsLoop(asyncio.SelectorEventLoop):
    async def subprocess_exec(
        self, protocol_factory: Callable[[], Any], program: Any, *args: Any, **options: Any
    ) -> tuple[asyncio.SubprocessTransport, Any]:
        """Only for a child with pipes as its standard input and output, and no other."""
        protocol = protocol_factory()
        return _ChildTransport(subprocess.Popen([program, *args], **options), protocol), protocol


class _ChildInput(asyncio.WriteTransport):
    def __init__(self, pipe: io.BufferedWriter) -> None:
        super().__init__()
        self._pipe, self._writer = pipe, ThreadPoolExecutor(1)
        self._is_closing = False

    def write(self, data: Any) -> None:
        if not self._is_closing:
            # If the child is gone this fails unseen, and the end of its output tells of it.
            self._writer.submit(self._pipe.write, bytes(data))
            self._writer.submit(self._pipe.flush)

    def close(self) -> None:
        if not self._is_closing:
            self._is_closing = True
            self._writer.submit(self._pipe.close)
            self._writer.shutdown(wait=False)

    def is_closing(self) -> bool:
        return self._is_closing


class _ChildOutput(asyncio.ReadTransport):
    def close(self) -> None:
        """The thread that reads the pipe closes it."""


class _ChildTransport(asyncio.SubprocessTransport):
    def __init__(self, child: subprocess.Popen[bytes], protocol: asyncio.SubprocessProtocol):
        super().__init__()
        self._child, self._protocol, self._loop = child, protocol, asyncio.get_running_loop()
        self._input = _ChildInput(cast(io.BufferedWriter, child.stdin))
        self._ended = asyncio.Event()
        protocol.connection_made(self)
        Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        output = cast(io.BufferedReader, self._child.stdout)
        with output, suppress(RuntimeError):  # The loop may be closed by now.
            while data := output.read1(_BLOCK):
                self._loop.call_soon_threadsafe(self._protocol.pipe_data_received, 1, data)
            self._child.wait()
            self._loop.call_soon_threadsafe(self._end)

    def _end(self) -> None:
        self._input.close()
        for descriptor in (0, 1):
            self._protocol.pipe_connection_lost(descriptor, None)
        self._protocol.process_exited()
        self._ended.set()

    async def _wait(self) -> int:
        """asyncio's `Process.wait` calls it by this name."""
        await self._ended.wait()
        return self._child.returncode

    def get_pipe_transport(self, fd: int) -> asyncio.BaseTransport | None:
        return {0: self._input, 1: _ChildOutput()}.get(fd)

    def get_pid(self) -> int:
        return self._child.pid

    def get_returncode(self) -> int | None:
        return self._child.returncode

    def kill(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self._input.close()
        self.kill()
