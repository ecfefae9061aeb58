from functools import cache

import pytest

from stringlab.running.process import child_processes


@pytest.fixture(scope="package", autouse=True)
def warm_launchers():
    """Have imports and gradings share launchers, so that pytest is loaded once, and forked."""
    shared = cache(child_processes)
    with pytest.MonkeyPatch.context() as patch:
        for module in "stringlab.authoring.importing", "tests.helpers":
            patch.setattr(f"{module}.child_processes", shared)
        yield
    shared.cache_clear()
