"""Starting and stopping child processes, which Windows does in its own way."""

import select
import signal
import subprocess
import sys
from typing import Any

OWN_GROUP: dict[str, Any]
"""Keywords for `Popen` that keep the terminal's Ctrl-C away from the child."""

if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    # There, SIGTERM kills at once. Ctrl-Break is the one signal that a group can be sent.
    STOP_SIGNAL = signal.SIGBREAK
    _SENT_AS = signal.CTRL_BREAK_EVENT
else:
    OWN_GROUP = {"start_new_session": True}
    STOP_SIGNAL = _SENT_AS = signal.SIGTERM


def parent_is_gone() -> bool:
    """For a child whose parent holds its standard input open. Windows never changes `getppid`."""
    if sys.platform != "win32":
        return bool(select.select([sys.stdin], [], [], 0)[0])
    import _winapi
    import msvcrt

    try:
        _winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))
    except BrokenPipeError:
        return True
    return False


def request_stop(child: subprocess.Popen[bytes]) -> None:
    """Send `STOP_SIGNAL` to a child that was started in its `OWN_GROUP`."""
    try:
        child.send_signal(_SENT_AS)
    except (OSError, SystemError):
        # A Windows service has no console to carry it. Python 3.11 reports that as a SystemError.
        child.kill()
