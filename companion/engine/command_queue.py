"""One queue and one thread, through which everything reaches the table."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Self, TypeVar

from companion.engine.table import Table

log = logging.getLogger(__name__)

Answer = TypeVar("Answer")
Job = Callable[[Table], object]

FAST_TICK = 0.02
IDLE_TICK = 1.0


class CommandQueue:
    def __init__(self, table: Table) -> None:
        self.turned_at = table.now()
        """When the thread last finished a job or a tick, for the watchdog."""
        self._table = table
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="command queue", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(None)
        self._thread.join()

    def post(self, job: Job) -> None:
        """Queue a job without waiting for it, as the camera and the button must."""
        self._jobs.put(job)

    def call(self, job: Callable[[Table], Answer]) -> Answer:
        """Wait for the job's turn, and return or raise what it does."""
        answer: Future[Answer] = Future()

        def run(table: Table) -> None:
            try:
                answer.set_result(job(table))
            except Exception as error:
                answer.set_exception(error)

        self.post(run)
        return answer.result()

    def _run(self) -> None:
        while job := self._next_job():
            for step in job, Table.tick:
                try:
                    step(self._table)
                except Exception:
                    log.exception("The table went on after a fault.")
            self.turned_at = self._table.now()

    def _next_job(self) -> Job | None:
        try:
            return self._jobs.get(timeout=FAST_TICK if self._table.needs_fast_ticks else IDLE_TICK)
        except Empty:
            return lambda table: None
