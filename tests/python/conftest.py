import os

import pytest
from libraries import LIBRARIES, open_library

# JAX would take three quarters of the card.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(params=[pytest.param(name, marks=[pytest.mark.gpu] if "cuda" in name else []) for name in LIBRARIES])
def library(request):
    """Each library on each device that is here."""
    return open_library(request.param)


def pytest_sessionfinish(session, exitstatus):
    """Tells CTest of a run in which every test was skipped."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter and reporter.stats.get("skipped") and not reporter.stats.get("passed"):
        session.exitstatus = 77
