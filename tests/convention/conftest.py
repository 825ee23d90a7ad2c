import pytest

from companion.cli.bootstrap import open_box
from companion.convention.hall import connection as link
from tests.brokers import board_at, mosquitto


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(link, "RETRY", (0.1, 0.2))


@pytest.fixture
def broker(tmp_path):
    with mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture
def board(broker):
    with board_at(broker.url) as (board, _):
        yield board


@pytest.fixture
def box(tmp_path):
    with open_box(tmp_path / "data", "none", "mock") as box:
        yield box
