"""What `run` and `schedule` share: how a job is started, and how a signal stops it."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler.children import STOP_SIGNAL
from crawler.cli.commands import JOB, inherited_options
from crawler.schedule.child import Launcher


@contextmanager
def launching(file: Path, *job_options: str) -> Iterator[Launcher]:
    launcher = Launcher([JOB, "--json", *inherited_options(), *job_options], file.absolute().parent)
    signals = [signal.SIGINT, STOP_SIGNAL]
    # The job is in another session, and would not hear that the terminal has gone. `nohup` stays.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signals.append(signal.SIGHUP)
    earlier = {each: signal.signal(each, lambda *_frame: launcher.stop.set()) for each in signals}
    try:
        yield launcher
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
