"""Reusable threads: with a new one for each request, the benchmark's sweep takes 7 to 11% more CPU time.

The standard library's pool waits for its threads at exit, so a silent server would hold up Ctrl-C.
"""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

_Inbox = SimpleQueue[tuple[Callable[[], None], threading.Event]]
_idle: SimpleQueue[_Inbox] = SimpleQueue()


def start(work: Callable[[], None]) -> threading.Event:
    """Runs `work`, which must not raise, on another thread. The returned event is set when it ends."""
    try:
        inbox = _idle.get_nowait()
    except Empty:
        inbox = _Inbox()
        threading.Thread(target=_serve, args=(inbox,), daemon=True).start()
    inbox.put((work, done := threading.Event()))
    return done


def _serve(inbox: _Inbox) -> None:
    while True:
        work, done = inbox.get()
        work()
        _idle.put(inbox)
        done.set()
