import re
import textwrap

import pytest

from companion.errors import BadInput
from companion.packs.page_import import split_page, text_of
from tests.packing import PAGE


def test_a_page_is_split_at_its_own_headings_and_dividers():
    assert split_page(PAGE).sections.model_dump(exclude={"story", "bargain"}) == {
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
    page = split_page(text).sections
    text = re.sub(r"If this is [^.]*click here\.", "", text)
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
    assert "Curse" not in page.closing
    assert "only two" not in page.passed


def test_a_page_with_no_dividers_still_holds_back_its_outcomes_and_says_that_it_guessed():
    bare = split_page(PAGE.replace("————\n⧖ ⧖ ⧖\n————", ""))
    assert bare.sections == split_page(PAGE).sections
    assert ["No divider" in note for note in bare.notes] == [True]


def test_a_rule_that_begins_like_an_outcome_stays_in_the_challenge():
    page = split_page(
        PAGE.replace("Balance a coin on your nose.", "Balance a coin.\n\nIf you fail, try again.")
    )
    assert "try again" in page.sections.challenge


def test_what_was_not_found_is_named():
    assert len(split_page(PAGE).notes) == 0
    notes = split_page(PAGE.partition("————")[0]).notes
    assert all(word in note for word, note in zip(("passed", "failed", "closing"), notes, strict=True))


def test_lines_with_no_full_stop_and_no_blank_between_stay_apart():
    page = split_page(
        "Ferry\nA boat.\nThe Challenge\n1. Shut your eyes\n2. Count\nThen guess\n***\n"
        "If the Challenge was passed, you cross\nIf the Challenge was failed, you swim"
    ).sections
    assert page.challenge == "1. Shut your eyes\n\n2. Count\n\nThen guess"
    assert (page.passed[-5:], page.failed[-4:]) == ("cross", "swim")


@pytest.mark.parametrize(
    ("menu", "page"),
    [
        ("We use cookies.\nOur shop\n\n", PAGE),
        ("Skip to content\nHome  Shop\n\n", PAGE.replace(" of the Tollkeeper", "")),
    ],
    ids=["by its rewards", "by the menu"],
)
def test_the_title_is_found_in_a_copy_of_a_whole_web_page(menu, page):
    copied = split_page(f"{menu}{page}© The makers. Privacy")
    assert copied.sections == split_page(page).sections
    assert len(copied.notes) == 2
