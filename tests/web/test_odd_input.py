"""Every page with a stale link, and every form with empty and odd values, gets a plain answer."""

import re

import pytest

from tests.packing import PASS, encounter, write_pack
from tests.taught_decks import shelve

BROWSER = {"Accept": "text/html"}
KEYS = "deck", "card", "id", "name", "player", "page", "pages", "paper", "find", "box"
FIELDS = (
    *("name", "card", "cards", "cut", "suit", "number", "role", "title", "story", "challenge", "file"),
    *("encounter", "bargain", "corners", "calling", "broker", "at", "do", "code"),
)
ODD = None, "", " ", "07", "x" * 300, "\0", "../..", -1, 10**30, True, [], [[]], {}
DEVELOPERS_WORDS = re.compile(r"Traceback|pydantic|Field required|Input should|proxy|NoneType")


@pytest.fixture
def rules(app, box):
    shelve(box.data, "Birds", Owl=1)
    write_pack(box.data / "packs" / "trial", one=encounter(PASS))
    streams_and_slow = "/live/", "/events", ".pdf", "/unpair", "/pair", "/delete", "/remove"
    return [
        rule for rule in app.url_map.iter_rules() if not any(part in rule.rule for part in streams_and_slow)
    ]


def address(rule, value):
    return (
        re.sub("<[^>]+>", "999", rule.rule)
        + "?"
        + "&".join(f"{key}={value}" for key in KEYS if value is not None)
    )


@pytest.mark.parametrize("value", [None, "", "gone", "%00", "-1", "9" * 30])
def test_a_stale_link_opens_a_page(gm, rules, value):
    for rule in (rule for rule in rules if "GET" in rule.methods):
        with gm.get(address(rule, value), headers=BROWSER) as reply:
            if reply.status_code >= 400:
                assert reply.status_code != 500, rule
                assert (reply.mimetype, DEVELOPERS_WORDS.search(reply.text)) == ("text/html", None), rule


@pytest.mark.parametrize("value", ODD, ids=lambda value: repr(value)[:12])
def test_an_odd_form_is_refused_in_plain_words(gm, rules, value):
    for rule in (rule for rule in rules if "POST" in rule.methods):
        for body in value, dict.fromkeys(FIELDS, value), {"name": value}:
            reply = gm.post(address(rule, None) + "deck=Birds&card=Owl&name=trial", json=body)
            assert reply.status_code != 500, (rule, body)
            assert reply.status_code < 400 or not DEVELOPERS_WORDS.search(reply.text), (rule, body)
