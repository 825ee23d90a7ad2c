from random import Random

import pytest

from companion.content.builtin_decks import BUILTIN_DECKS
from companion.content.links import Links
from companion.content.pack_reader import builtin_pack
from companion.content.words import BLANK
from companion.rules.party import ITEMS
from companion.rules.steps import KINDS, Clock, If, Say, kind_of
from companion.rules.tale.answers import Answers
from companion.rules.tale.script import Scripted
from companion.table.telling import Teller
from tests.benchmarks.journeys import journey
from tests.journeying import next_command
from tests.playing import sitting

PAGES = builtin_pack().encounters


def steps_of(page):
    return [step for steps in page.steps.values() for step in steps]


STEPS = [step for page in PAGES.values() for step in steps_of(page)]


def test_every_encounter_has_a_long_story_and_outcomes_of_its_own():
    outcomes = [step.text for step in STEPS if isinstance(step, Say) and step.result]
    assert len(PAGES) >= 12
    assert len(set(outcomes)) == len(outcomes)
    for name, page in PAGES.items():
        assert len(page.story.split()) >= 120, name
        assert {step.result for step in steps_of(page) if isinstance(step, Say)} >= {"passed", "failed"}, name


def test_between_them_they_use_every_step_clock_and_item():
    assert {kind_of(step) for step in STEPS} == set(KINDS)
    assert {step.kind for step in STEPS if isinstance(step, Clock)} == {"countdown", "stopwatch", "turns"}
    assert {dict(step).get(field) for step in STEPS for field in ("item", "name")} >= set(ITEMS)


@pytest.mark.parametrize("deck", BUILTIN_DECKS.values(), ids=BUILTIN_DECKS)
def test_every_card_leads_to_one_encounter_and_has_a_bargain(deck):
    links = Links(builtin_pack(), deck)
    reached = [links.encounters_of(card) for card in deck.cards]
    assert {encounter for (encounter,) in reached} == {*PAGES, "infected", "assassin"}
    assert len({links.bargain_of(card) for card in deck.cards} - {None}) == 52


@pytest.fixture
def trodden(monkeypatch):
    """Each step that is taken, and each way that an `if` goes."""
    seen, take, satisfy = set(), Scripted._take, Answers.satisfy

    def taking(tale, scene, step):
        seen.add(id(step))
        take(tale, scene, step)

    def testing(answers, test, party):
        seen.add((id(test), holds := satisfy(answers, test, party)))
        return holds

    monkeypatch.setattr(Scripted, "_take", taking)
    monkeypatch.setattr(Answers, "satisfy", testing)
    return seen


@pytest.mark.parametrize("name", PAGES)
def test_every_branch_of_every_encounter_is_walked_with_no_blank_left_unfilled(name, trodden):
    steps = steps_of(PAGES[name])
    branches = {
        *map(id, steps),
        *((id(step), way) for step in steps if isinstance(step, If) for way in (True, False)),
    }
    helpful = [item for item in ITEMS if item.upper() in PAGES[name].help]
    for seed in range(1000):
        random = Random(seed)
        with sitting("ABC", secret=str(seed)) as table:
            for item in helpful[: seed % 2 * len(helpful)]:
                table.do("give", player=random.choice("ABC"), item=item)
            if random.random() < 0.5:
                table.do("grant", as_="blessing", card="QS", player="B")
            table.do("encounter", name=name)
            while game := table.game:
                told = Teller(table.table.edition).html(game["outcome"] or game["prompt"]["key"], game)
                assert told
                assert not BLANK.search(told)
                command = next_command(table.view, random)
                if "number" in command and seed % 5 < 2:  # everyone says nought, or everyone the most
                    command["number"] = seed % 5 * game["prompt"]["most"]
                table.do(**command)
        if branches <= trodden:
            break
    assert branches - trodden == set()


@pytest.mark.soak
def test_about_half_of_journeys_reach_the_heart_with_no_repeat_and_cards_to_spare(how_many):
    journeys = [journey(seed, (3, 5, 10)[seed % 3]) for seed in range(how_many(sample=90, whole=3000))]
    whole = [set(met) for ending, met, _ in journeys if ending == "heart"]
    assert 0.38 <= len(whole) / len(journeys) <= 0.62
    assert all(len(met) == 9 and met > {"infected", "assassin"} for met in whole)
    assert min(spare for *_, spare in journeys) >= 10
