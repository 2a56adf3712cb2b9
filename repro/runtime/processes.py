"""Worker processes that end with their parent, however that ends.

`ProcessPoolExecutor` cannot stop a running task before Python 3.14, and leaves its workers
running if the parent is killed.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from tqdm import tqdm

from repro.errors import InputError
from repro.runtime import command

T = TypeVar("T")


def _block_interrupts() -> None:
    """Ctrl-C goes to a terminal's every process. A worker inherits this thread's mask, so it is
    deaf from its first instant, and the parent alone answers."""
    if hasattr(signal, "pthread_sigmask"):
        resource_tracker.ensure_running()  # which unblocks the signal when it first runs
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)
    if hasattr(signal, "pthread_sigmask"):  # programs that a task starts still hear Ctrl-C
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    command.set_up()
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed worker would leak
    with suppress(EOFError, OSError):  # the parent is gone
        while True:
            function, arguments = connection.recv()
            answer: tuple[Any, Exception | None, str]
            try:
                answer = function(*arguments), None, ""
            except Exception as error:
                answer = None, error, traceback.format_exc()
            connection.send(answer)


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,))
        self.process.start()
        theirs.close()

    def send(self, function: Callable, arguments: tuple) -> None:
        with suppress(OSError):  # `answer` says what became of it
            self._connection.send((function, arguments))

    def answer(self) -> Any:
        try:
            result, error, trace = self._connection.recv()
        except (EOFError, OSError):
            raise InputError("a worker process was killed, perhaps for want of memory") from None
        if error is not None:
            raise error from RuntimeError(f"in a worker process:\n{trace}")
        return result


class Pool:
    """Up to `size` workers, started as they are needed. With `fresh`, each task has a new one.

    Leaving the `with` block ends them at once, so wait for the results inside it.
    """

    def __init__(self, size: int, *, fresh: bool = False) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size, initializer=_block_interrupts)
        self._fresh = fresh
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._threads.submit(lambda: self._call(1, function, arguments)[0])

    def start_all(self, function: Callable[..., T], *arguments: Any) -> Future[list[T]]:
        """Starts every worker now, with this as its first task. Submit none until it is done."""
        return self._threads.submit(self._call, self.size, function, arguments)

    def _call(self, count: int, function: Callable[..., T], arguments: tuple) -> list[T]:
        workers = [self._take() for _ in range(count)]
        try:
            for worker in workers:
                worker.send(function, arguments)
            return [worker.answer() for worker in workers]
        finally:
            for worker in workers:
                (self._end if self._fresh else self._idle.append)(worker)

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise CancelledError
            worker = self._idle.pop() if self._idle else _Worker()
            self._workers.add(worker)
            return worker

    def _end(self, worker: _Worker) -> None:
        with self._lock:
            if worker in self._workers:
                self._workers.remove(worker)
                worker.process.kill()
                worker.process.join()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
        for worker in list(self._workers):
            self._end(worker)
        self._threads.shutdown(cancel_futures=True)
