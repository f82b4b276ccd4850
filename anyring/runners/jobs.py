"""Runs jobs on every core, with a progress bar on a terminal."""

from __future__ import annotations

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Generic, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from anyring.errors import Failure
from anyring.runners import host
from anyring.runners.launch import Unreachable

T = TypeVar("T")


@dataclass(frozen=True)
class Job(Generic[T]):
    subject: str
    title: str
    work: Callable[[], T]

    def attempt(self) -> T | Failure:
        try:
            return self.work()
        except Failure as failure:
            return failure


def outcomes(jobs: Sequence[Job[T]], parallel: bool = True) -> Iterator[tuple[Job[T], T | Failure]]:
    """Each job with its result or its failure, as it finishes."""
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    hidden = not (console.is_terminal and sys.stdout.isatty())
    with Progress(*columns, console=console, transient=True, disable=hidden) as progress:
        bar = progress.add_task("", total=len(jobs))
        finished = _in_parallel(jobs) if parallel and len(jobs) > 1 else _in_turn(jobs)
        for job, outcome in finished:
            progress.advance(bar)
            if isinstance(outcome, Unreachable):
                raise Failure(f"{job.subject}: {outcome}")
            yield job, outcome


def run_checks(jobs: Sequence[Job[T]], parallel: bool = True) -> None:
    """Prints a line for each, with what it returned, and fails if any did."""
    failures = 0
    for job, outcome in outcomes(jobs, parallel):
        if isinstance(outcome, Failure):
            failures += 1
            print(f"FAILED  {job.subject}: {outcome}  [{job.title}]", flush=True)
        else:
            said = f"{outcome}  [{job.title}]" if outcome else job.title
            print(f"ok      {job.subject}: {said}", flush=True)
    if failures or not jobs:
        raise Failure(f"{failures} of {len(jobs)} failed" if jobs else "there was nothing to run")
    print(f"all {len(jobs)} passed")


def _in_turn(jobs: Sequence[Job[T]]) -> Iterator[tuple[Job[T], T | Failure]]:
    return ((job, job.attempt()) for job in jobs)


def _in_parallel(jobs: Sequence[Job[T]]) -> Iterator[tuple[Job[T], T | Failure]]:
    # Forking is unsafe here, because the progress bar has a thread.
    context = multiprocessing.get_context("spawn")
    cores = host.core_count()
    pool = ProcessPoolExecutor(cores, context, signal.signal, (signal.SIGINT, signal.SIG_DFL))
    try:
        futures = {pool.submit(job.attempt): job for job in jobs}
        for future in as_completed(futures):
            yield futures[future], future.result()
    except BrokenProcessPool:
        raise Failure("a worker process died: the code under test may have crashed it") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
