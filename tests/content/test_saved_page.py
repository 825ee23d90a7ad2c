import re
import textwrap

import pytest

from companion.content.saved_page import split_page, text_of
from companion.errors import BadInput
from tests.packing import PAGE


def test_a_page_is_split_at_its_own_headings_and_dividers():
    assert split_page(PAGE).model_dump(exclude={"story", "bargain"}) == {
        "title": "The Tollkeeper",
        "challenge": "Balance a coin on your nose.\n\n- Everyone tries once.\n\n  - The Reader goes last.\n\n"
        "Success. Most coins stay up.\n\nFailure. Most coins fall.",
        "help": "The RING may stand in for a coin.",
        "passed": "If the Challenge was passed, the steadiest traveller wins the Bargain of the Tollkeeper.",
        "failed": "If the Challenge was failed, the pole stays down.\n\n"
        "- The party suffers the Curse of the Tollkeeper.",
        "closing": "The hut was empty all along.",
    }


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + PAGE.replace("\n", "\r\n"),
        "\n\n" + PAGE.replace("\n", "  \n"),
        PAGE.replace("\n\n", "\n"),
        PAGE.replace(" ", "\xa0"),
        PAGE.replace("————\n⧖ ⧖ ⧖\n————", "* * *").replace("•", "-"),
        "# "
        + PAGE.replace("The Challenge\n", "## The Challenge:\n").replace(
            "HELP FROM AN ITEM", "**Help from an item**"
        ),
        "\n".join(textwrap.fill(line, 30) for line in PAGE.splitlines()),
    ],
    ids=["windows", "padded", "no blank lines", "hard spaces", "typed", "markdown", "wrapped"],
)
def test_a_page_as_people_save_it_is_split_the_same(saved):
    assert split_page(text_of(saved.encode())) == split_page(PAGE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "title on the first line"),
        (PAGE.replace("The Challenge\n", "").encode(), "“The Challenge”"),
        (PAGE.encode("utf-16"), "not UTF-8"),
        (b"<!DOCTYPE html><p>The Challenge", "not plain"),
        (PAGE.encode() * 100, "50,000 characters"),
    ],
    ids=range(5),
)
def test_what_cannot_be_split_is_refused_with_the_cause(content, cause):
    with pytest.raises(BadInput, match=cause):
        split_page(text_of(content))


@pytest.mark.parametrize(("name", "item"), [("infected", "MASK"), ("assassin", "KNIFE")])
def test_the_published_pages_lose_no_word_and_hold_back_their_outcomes(shared, name, item):
    text = (shared / "sources" / f"the-{name}.txt").read_text("utf-8")
    page = split_page(text)
    kept = " ".join([page.title, page.story, "The Challenge", page.challenge, "HELP FROM AN ITEM", page.help])
    kept += f" {page.passed} {page.failed} {page.closing}"
    assert sorted(re.findall(r"\w+", kept)) == sorted(re.findall(r"\w+", text))
    assert page.title == f"The {name.title()}"
    assert item in page.help
    assert "Success." in page.challenge
    assert (
        "Curse" in page.passed,
        "Curse" in page.failed,
        "Curse" in page.challenge.replace("Cursed", ""),
    ) == (False, True, False)
    assert page.closing.endswith(text.split()[-1])
