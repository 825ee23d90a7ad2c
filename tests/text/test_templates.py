"""Every word in a template goes through the catalogue, and every address through `url_for`."""

import re
from gettext import NullTranslations
from html.parser import HTMLParser
from pathlib import Path

import pytest
from jinja2 import nodes
from markupsafe import escape

from companion.cli.bootstrap import create_app, open_box
from companion.text.translation import Language, language, use_language
from web.app import new_app
from web.auth.pairing import Keys, Pairing

WEB = Path(__file__).parents[2] / "web"
JINJA = new_app().jinja_env
SOURCES = {name: (WEB / "templates" / name).read_text("utf-8") for name in JINJA.list_templates()}

GETTEXT = {"_", "gettext", "ngettext"}
TEXT_ATTRIBUTES = {"alt", "title", "placeholder", "aria-label"} | {
    f"data-{name}" for name in ("confirm", "note", "doing", "title")
}
URL_ATTRIBUTES = {"href", "src", "action"} | {
    f"data-{name}" for name in ("post", "go", "to", "from", "hold", "live", "preview", "refresh")
}
NOT_LANGUAGE = re.compile(r"Table Companion|\S+://\S*|^\.\w+$|%[-+\d]*[sd]")
"""The product's name, the parts of an address, and a format's blanks."""
MESSAGE, VALUE = "\ue000", "\ue001"
"""Stand-ins for what is known only at render time: a message's HTML, and any other value."""


class Page(HTMLParser):
    """The visible text and the attributes of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.attributes = [], []
        self.feed(html)
        self.close()

    def handle_data(self, data):
        self.texts.append(data.strip())

    def handle_starttag(self, tag, attrs):
        self.attributes += [(name, value or "") for name, value in attrs]

    def values_of(self, names):
        return [value for name, value in self.attributes if name in names]

    def shown(self):
        return self.texts + self.values_of(TEXT_ATTRIBUTES)


class Outline:
    """A template as one piece of HTML, with every branch taken and every literal that can be printed.

    A variable stands for whatever the template assigns to it, and a call to a macro for that macro's outline.
    """

    def __init__(self, source):
        self.tree = JINJA.parse(source)
        self.macros = {macro.name: (self, macro) for macro in self.tree.find_all(nodes.Macro)}
        for line in self.tree.find_all(nodes.FromImport):
            theirs = Outline(SOURCES[line.template.value]).macros
            for name in line.names:
                original, alias = name if isinstance(name, tuple) else (name, name)
                self.macros[alias] = theirs[original]
        self.assigned = {}
        for one in self.tree.find_all(nodes.Assign):
            self._assign(one.target, one.node)
        for loop in self.tree.find_all(nodes.For):
            for item in loop.iter.items if isinstance(loop.iter, nodes.Tuple | nodes.List) else []:
                self._assign(loop.target, item)

    def page(self):
        return Page(self._html(self.tree, {}))

    def _assign(self, target, value):
        if isinstance(target, nodes.Name):
            self.assigned.setdefault(target.name, []).append(value)
        elif isinstance(target, nodes.Tuple) and isinstance(value, nodes.Tuple | nodes.List):
            for pair in zip(target.items, value.items, strict=True):
                self._assign(*pair)

    def _html(self, node, known):
        match node:
            case nodes.Output():
                return "".join(self._printed(part, known) for part in node.nodes)
            case nodes.Expr():
                return ""
        html = "".join(self._html(child, known) for child in node.iter_child_nodes())
        return f"<body {html}>" if isinstance(node, nodes.Block) and node.name == "body_attributes" else html

    def _printed(self, node, known):
        def each(parts, known=known):
            return " ".join(self._printed(part, known) for part in parts if part is not None)

        match node:
            case nodes.TemplateData():
                return node.data
            case nodes.Const(value=str(text)):
                return str(escape(NOT_LANGUAGE.sub("", text)))
            case nodes.Name(name=name) if name in known:
                return known[name]
            case nodes.Name(name=name) if name in self.assigned:
                return each(self.assigned[name], known | {name: VALUE})
            case nodes.CondExpr():
                return each([node.expr1, node.expr2])
            case nodes.Concat():
                return each(node.nodes)
            case nodes.Or() | nodes.Add() | nodes.Mod():
                return each([node.left, node.right])
            case nodes.And():
                return each([node.right])
            case nodes.List() | nodes.Tuple():
                return each(node.items)
            case nodes.Dict():
                return each(pair.value for pair in node.items)
            case nodes.Getitem():
                return each([node.node])
            case nodes.Filter(name="striptags"):
                return each([node.node]).replace(MESSAGE, VALUE)
            case nodes.Filter(name="join" | "default"):
                return each([node.node, *node.args])
            case nodes.Filter(name=name) if name not in ("tojson", "length"):
                return each([node.node])
            case nodes.Call(node=nodes.Getattr(attr="get")):
                return each([node.node.node, *node.args[1:]])
            case nodes.Call(node=nodes.Name(name=name)) if name in GETTEXT:
                blanks = each(keyword.value for keyword in node.kwargs)
                return MESSAGE + re.sub(r"\{\w+\}", "", blanks)  # a script fills these
            case nodes.Call(node=nodes.Name(name=name)) if name in self.macros:
                owner, macro = self.macros[name]
                given = dict(zip((argument.name for argument in macro.args), node.args, strict=False))
                given |= {keyword.key: keyword.value for keyword in node.kwargs}
                return owner._html(macro, {name: each([value]) for name, value in given.items()})
        return VALUE


def untranslated(source):
    shown = Outline(source).page().shown()
    return [text for text in shown if re.search(r"[^\W\d_]{2}", NOT_LANGUAGE.sub("", text))]


def unsafe_in_attributes(source):
    """A message is HTML, so a quote in its translation would end the attribute."""
    return [name for name, value in Outline(source).page().attributes if MESSAGE in value]


def typed_paths(source):
    return [url for url in Outline(source).page().values_of(URL_ATTRIBUTES) if re.match(r"\s*[/?.\w]", url)]


@pytest.mark.parametrize("check", [untranslated, unsafe_in_attributes, typed_paths])
def test_no_template_has(check):
    assert {name: found for name, source in SOURCES.items() if (found := check(source))} == {}


CONTROLS = '{% from "parts/controls.html" import command, hold, tick %}'


@pytest.mark.parametrize(
    ("check", "planted"),
    [
        (untranslated, "<p>Hello</p>"),
        (untranslated, "{% if a %}{{ _('Hello') }}{% else %}{{ name }} waits{% endif %}"),
        (untranslated, '<input placeholder="Find">'),
        (untranslated, "<a aria-label=\"{{ 'Seat %d' % seat }}\"></a>"),
        (untranslated, "{{ _('On') if on else 'off' }}"),
        (untranslated, "{{ {'a': 'Apple'}[key] }}"),
        (untranslated, "{{ _('Cut %(what)s out', what='it') }}"),
        (untranslated, "{% set label = 'Begin' %}{{ label }}"),
        (untranslated, "{% for id, word in ((1, 'Yes'),) %}{{ word }}{% endfor %}"),
        (untranslated, CONTROLS + "{{ command('Stab ' ~ player, {}) }}"),
        (untranslated, CONTROLS + "{{ command(_('Go'), {}, confirm='Sure?') }}"),
        (untranslated, CONTROLS + "{{ tick('name', label='Beginners') }}"),
        (unsafe_in_attributes, "<img alt=\"{{ _('A card') }}\">"),
        (typed_paths, '<a href="/decks"></a>'),
        (typed_paths, '<form data-post="/decks/{{ name }}"></form>'),
        (typed_paths, CONTROLS + "{{ hold(_('Hold'), '/secrets') }}"),
    ],
)
def test_a_planted_mistake_is_caught(check, planted):
    assert check(planted)


def test_scripts_and_templates_name_the_same_messages():
    scripts = "".join(path.read_text("utf-8") for path in (WEB / "static").rglob("*.js"))
    offered = re.findall(r'data-name="([\w-]+)"', "".join(SOURCES.values()))
    assert set(re.findall(r'\bmessage\("([\w-]+)"', scripts)) == set(offered)


class Pseudo(NullTranslations):
    """Puts each message in brackets, and in both kinds of quote."""

    def gettext(self, message):
        return f"⟦\"{message}'⟧"

    def ngettext(self, singular, plural, n):
        return self.gettext(singular if n == 1 else plural)


AWKWARD = ["<b>\"O'x&", "100%", "&amp; %(x)s"]


@pytest.fixture
def gm(tmp_path):
    """A paired tablet in the pseudo-language, at a table of players with awkward names."""
    before = language()
    use_language(Language("de_AT", Pseudo()))
    try:
        with open_box(tmp_path / "data", "none", "mock") as box:
            tablet = create_app(box, Pairing(Keys(code="RAVEN7"), box.table.now)).test_client()
            tablet.post("/pair", json={"code": "RAVEN7"})
            send(tablet, do="seat", players=AWKWARD)
            yield tablet
    finally:
        use_language(before)


def send(tablet, **command):
    reply = tablet.post("/api/commands", json=command)
    assert reply.status_code == 200, reply.text


def pseudo(message):
    return Pseudo().gettext(message)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/", "What shall we play?"),
        ("/", "Narrator"),
        ("/table", "The next game is being chosen"),
        ("/saved", "Saved tables"),
        ("/chronicle", "Save a copy"),
        ("/decks", "Import a deck"),
        ("/decks/spirits", "Print the deck"),
        ("/camera", "Set up the camera"),
        ("/packs", "Upload a pack"),
        ("/packs/cards", "All packs"),
        ("/slots", "Open the table for your own"),
        ("/hall", "Report to the hall"),
        ("/backups", "Keep a copy"),
        ("/doctor", "Check again"),
        ("/box", "Unpair every tablet but this one?"),
    ],
)
def test_a_page_is_shown_in_the_language_of_the_catalogue(gm, path, message):
    page = Page(gm.get(path).text)
    assert pseudo(message) in page.shown()
    assert page.values_of({"lang"})[0] == "de-AT"  # the rest are the menu's languages
    assert all(value.count("⟦") == value.count("⟧") for _, value in page.attributes)


@pytest.mark.parametrize("name", AWKWARD)
def test_a_name_is_escaped_exactly_once(gm, name):
    send(gm, do="give", player=name, item="knife")
    lobby = Page(gm.get("/").text)
    assert name in lobby.texts
    assert pseudo(f"{name} leaves") in lobby.values_of({"aria-label"})
    assert any(text.endswith(f" from {name}'⟧") for text in lobby.texts)

    send(gm, do="start", game="cells", prologue=True)
    send(gm, do="ready_made", players=AWKWARD)
    send(gm, do="begin")
    html = gm.get("/").text
    assert pseudo(f"Is {name} out of the prison?") in Page(html).values_of({"data-confirm"})
    assert AWKWARD[0] not in html
    assert escape(str(escape(AWKWARD[0]))) not in html


def test_a_control_escapes_a_plain_string_too():
    button = JINJA.get_template("parts/controls.html").module.command(AWKWARD[0], {}, confirm=AWKWARD[0])
    assert Page(button).shown() == [AWKWARD[0]] * 2
