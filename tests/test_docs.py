"""The manual's links and paths lead somewhere, and its reference leaves nothing out."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

import companion.engine
from companion.cli.bootstrap import create_app, open_box
from companion.convention.hall.board import Board
from companion.rules.moves import moves_of
from companion.rules.state import KINDS, MODES, State
from web.auth.pairing import Keys, Pairing
from web.hall.board import create_board

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = ROOT / "docs" / "reference"

BLOCK = re.compile(r"```.*?```", re.DOTALL)
CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
TARGET = re.compile(r"""(?:\]\(|\b(?:src|href)=["']|^\[[^\]]+\]: )([^\s)"']+)""", re.MULTILINE)
PATH = re.compile(r"(?<![\w./-])(?:companion|hardware|web|systemd|tests|tools|docs|\.ci)/[\w./*-]*")
LISTING_TITLE = re.compile(r"^`([^`\n]+)`\n\n```", re.MULTILINE)
"""A path above a listing names a file that the reader is to write."""
MQTT_TOPICS = ("companion/tables/", "companion/announcement")
ROUTE = re.compile(r"`(GET|POST|PUT|PATCH|DELETE) (/[^`?\[]*)")


def relative_links_in(page):
    addresses = map(urlsplit, TARGET.findall(CODE.sub("", page.read_text("utf-8"))))
    return [address for address in addresses if not address.scheme]


def target_of(page, link):
    return page.parent / unquote(link.path) if link.path else page


def anchors_in(page):
    """As GitHub makes them from the headings."""
    anchors = []
    for heading in re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE):
        anchors.append(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-"))
    repeats = {f"{anchor}-{number}" for anchor in anchors for number in range(1, anchors.count(anchor))}
    return {*anchors, *repeats}


def routes_of(app):
    """With each variable in capitals, as the manual writes it."""
    return {
        (method, re.sub(r"<(?:[^>]*:)?(\w+)>", lambda variable: variable[1].upper(), rule.rule))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


def engine_command_classes():
    names = (module.name for module in pkgutil.walk_packages(companion.engine.__path__, "companion.engine."))
    members = (member for name in names for member in vars(import_module(name)).items())
    return {kind for name, kind in members if name.endswith("Commands") and isinstance(kind, type)}


@pytest.fixture
def documented_routes():
    """The table's, and then the board's."""
    table, board = (REFERENCE / "routes.md").read_text("utf-8").split("## The hall's board")
    return {*ROUTE.findall(table)}, {*ROUTE.findall(board)}


def test_every_relative_link_and_picture_leads_to_a_file():
    links = [(page, link) for page in PAGES for link in relative_links_in(page)]
    assert links
    assert [f"{page.name}: {link.path}" for page, link in links if not target_of(page, link).exists()] == []


def test_every_anchor_leads_to_a_heading():
    links = [(page, link) for page in PAGES for link in relative_links_in(page) if link.fragment]
    assert links
    assert [
        f"{page.name}: {link.geturl()}"
        for page, link in links
        if not target_of(page, link).is_file() or link.fragment not in anchors_in(target_of(page, link))
    ] == []


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    linked = {target_of(readme, link) for link in relative_links_in(readme)}
    assert [page.name for page in others if page not in linked] == []


def test_every_repository_path_exists():
    paths = []
    for page in PAGES:
        text = page.read_text("utf-8")
        named = {*PATH.findall(" ".join(CODE.findall(BLOCK.sub("", text))))} - {*LISTING_TITLE.findall(text)}
        paths += [(page, path) for path in sorted(named) if not path.startswith(MQTT_TOPICS)]
    assert paths
    patterns = [(page, re.sub(r"\bNAME\b", "*", path).rstrip("/")) for page, path in paths]
    assert [f"{page.name}: {pattern}" for page, pattern in patterns if not any(ROOT.glob(pattern))] == []


def test_the_routes_page_has_exactly_the_tables_routes(documented_routes, tmp_path):
    with open_box(tmp_path, "none", "mock") as box:
        app = create_app(box, Pairing(Keys(code="RAVEN7"), box.table.now))
    assert documented_routes[0] == routes_of(app)


def test_the_routes_page_has_exactly_the_boards_routes(documented_routes):
    table, board = documented_routes
    app = create_board(Board(lambda: 0.0), None, Pairing(Keys(code="RAVEN7"), lambda: 0.0))
    static_files = {(method, path) for method, path in table if path.startswith(("/static/", "/fonts/"))}
    assert board | static_files == routes_of(app)


def test_the_reference_has_exactly_the_commands_that_are_accepted():
    owners = State, *MODES, *KINDS.values(), *engine_command_classes()
    first_cells = re.findall(r"^\| ([^|]*)", (REFERENCE / "commands.md").read_text("utf-8"), re.MULTILINE)
    documented = {*re.findall(r"`(\w+)`", " ".join(first_cells))} - {"do"}
    assert documented == {do for owner in owners for do in moves_of(owner)}
