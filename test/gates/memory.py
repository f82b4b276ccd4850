"""Holds a worker to 2 GB of memory, and it and each program it starts to 6 GB of addresses."""

import resource

import pytest

MOST_RESIDENT, MOST_ADDRESSES = 2 * 10**9, 6 * 10**9


def _limit_addresses(most):
    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    is_allowed = hard == resource.RLIM_INFINITY or most < hard
    resource.setrlimit(resource.RLIMIT_AS, (most if is_allowed else hard, hard))


def lift_the_limit():
    """For the process of a sanitizer, whose shadow takes terabytes of addresses."""
    _limit_addresses(2**62)


def _peak():
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def pytest_configure():
    _limit_addresses(MOST_ADDRESSES)


@pytest.fixture(autouse=True)
def stays_within_memory():
    before = _peak()
    yield
    assert _peak() <= max(before, MOST_RESIDENT), "this case takes too much memory"
