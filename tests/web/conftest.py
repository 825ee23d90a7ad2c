import pytest

from companion.cli.bootstrap import create_app, open_box
from web.auth.pairing import Keys, Pairing

CODE = "RAVEN7"


@pytest.fixture
def box(tmp_path):
    with open_box(tmp_path / "data", "none", "mock") as box:
        yield box


@pytest.fixture
def app(box):
    return create_app(box, Pairing(Keys(code=CODE), box.table.now))


@pytest.fixture
def stranger(app):
    return app.test_client()


@pytest.fixture
def gm(app):
    """A paired tablet, at a table of three."""
    tablet = app.test_client()
    tablet.post("/pair", json={"code": CODE})
    tablet.post("/api/commands", json={"do": "seat", "players": ["Ana", "Bo", "Cy"]})
    return tablet
