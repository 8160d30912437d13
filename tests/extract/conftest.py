import cProfile

import pytest


@pytest.fixture
def is_linear():
    """Whether `job(make(size))` is linear in size. It counts calls, so noise cannot sway it."""

    def calls(job, made):
        with cProfile.Profile() as profile:
            job(made)
        return sum(entry.callcount for entry in profile.getstats())

    def check(make, job):
        job(make(2))  # Imports are not part of it.
        return calls(job, make(200)) < 4.5 * calls(job, make(50))

    return check
