import logging
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from companion.cli.bootstrap import open_box
from companion.text.translation import Language, use_language
from tests.hosting import Host
from tests.playing import sitting

SHARED = Path(__file__).resolve().parents[2] / "shared"
SOAK = bool(os.environ.get("SOAK"))


@pytest.fixture(scope="session")
def shared():
    """The reference folder beside the checkout, which is not ours to publish."""
    if not SHARED.is_dir():
        pytest.skip("../shared is not here")
    return SHARED


@pytest.fixture(scope="session")
def how_many():
    """`how_many(sample=20, whole=1000)`: the whole count under `make soak`, else the sample."""
    return lambda sample, whole: whole if SOAK else sample


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a skip is a failure, but for the want of ../shared."""
    report = yield
    excused = "shared" in item.fixturenames and not SHARED.is_dir()
    if report.skipped and os.environ.get("CI") and not excused:
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _back_to_english():
    """The language is the whole process's."""
    yield
    use_language(Language())


@pytest.fixture(autouse=True)
def _back_to_the_usual_log_level():
    """`companion doctor` quietens the whole process."""
    yield
    logging.getLogger("companion").setLevel(logging.NOTSET)


@pytest.fixture
def table():
    """A, B, C and D, seated."""
    with sitting() as seated:
        yield seated


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def start(data):
    """`with start() as host:` runs a box, and stops it cleanly."""

    @contextmanager
    def started(folder=data, camera="none"):
        with open_box(folder, camera, "mock") as box:
            yield Host(box)

    return started
