from random import Random

import pytest

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.model import Card, Deck
from companion.packs.links import Links
from companion.packs.loader import builtin_pack
from companion.packs.renderer import TextRenderer
from companion.rules.chance import Chance
from companion.rules.modes.journey import FULL_PATH, Journey
from companion.rules.party import ITEMS, NEEDS, Party
from companion.rules.scene import Scene
from companion.rules.scripted.box_steps import If
from companion.rules.scripted.script import Scripted
from companion.rules.scripted.steps import KINDS, kind_of
from companion.rules.scripted.table_steps import Clock, Say
from companion.text.words import BLANK
from tests.benchmarks.journeys import journey
from tests.journeying import next_command
from tests.playing import sitting

PAGES = builtin_pack().encounters


def steps_of(page):
    return [step for steps in page.steps.values() for step in steps]


STEPS = [step for page in PAGES.values() for step in steps_of(page)]


def test_every_encounter_has_a_long_story_and_outcomes_of_its_own():
    outcomes = [step.text for step in STEPS if isinstance(step, Say) and step.result]
    assert len(PAGES) == 50
    assert len(set(outcomes)) == len(outcomes)
    for name, page in PAGES.items():
        assert len(page.story.split()) >= 120, name
        assert {step.result for step in steps_of(page) if isinstance(step, Say)} >= {"passed", "failed"}, name


def test_between_them_they_use_every_step_clock_and_item():
    assert {kind_of(step) for step in STEPS} == set(KINDS)
    assert {step.kind for step in STEPS if isinstance(step, Clock)} == {"countdown", "stopwatch", "turns"}
    assert {dict(step).get(field) for step in STEPS for field in ("item", "name")} >= set(ITEMS)


def test_the_short_pack_has_both_role_cards_and_a_bargain_and_an_encounter_for_each_card():
    links, cards = Links(builtin_pack(), BUILTIN_DECKS["standard-32"]), BUILTIN_DECKS["standard-32"].cards
    assert {encounter for (encounter,) in map(links.encounters_of, cards)} > {"infected", "assassin"}
    assert len(set(map(links.bargain_of, cards)) - {None}) == 32


@pytest.mark.parametrize("name", ["standard", "spirits"])
def test_every_card_leads_to_one_encounter_and_has_a_bargain(name):
    deck = BUILTIN_DECKS[name]
    links = Links(builtin_pack(), deck)
    reached = [links.encounters_of(card) for card in deck.cards]
    assert sorted(encounter for (encounter,) in reached) == sorted([*PAGES, "infected", "assassin"])
    assert len({links.bargain_of(card) for card in deck.cards} - {None}) == 52


@pytest.fixture
def trodden(monkeypatch):
    """Each step that is taken, and each way that an `if` goes."""
    seen, take, satisfy = set(), Scripted._take, If.is_met

    def taking(tale, scene, step):
        seen.add(id(step))
        take(tale, scene, step)

    def testing(test, answers, party):
        seen.add((id(test), holds := satisfy(test, answers, party)))
        return holds

    monkeypatch.setattr(Scripted, "_take", taking)
    monkeypatch.setattr(If, "is_met", testing)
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
        with sitting("ABCDEFGHIJ"[: (3, 5, 10)[seed % 3]], secret=str(seed)) as table:
            for item in random.sample(helpful, random.randint(0, len(helpful))):
                table.do("give", player=random.choice("ABC"), item=item)
            if random.random() < 0.5:
                table.do("grant", as_="blessing", card="QS", player="B")
            table.do("encounter", name=name)
            while game := table.game:
                told = TextRenderer(table.table.pack_version).html(
                    game["outcome"] or game["prompt"]["key"], game
                )
                assert told
                assert not BLANK.search(told)
                command = next_command(table.view, random)
                if game["prompt"] and game["prompt"]["wants"] == "players" and seed % 5 < 2:
                    command["players"] = game["prompt"]["players"] * (seed % 5)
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


def test_every_challenge_says_what_is_won_and_what_is_lost():
    for name, page in PAGES.items():
        assert "Blessing" in page.challenge, name
        assert "Curse" in page.challenge, name


def test_every_encounter_says_whom_it_excludes_and_which_items_help():
    helpful = Links(builtin_pack(), BUILTIN_DECKS["standard"]).content.helpful
    for name, page in PAGES.items():
        assert "excludes" in page.model_fields_set, name
        assert helpful[name] == {item for item in ITEMS if item.upper() in page.help}, name
    assert sum(not page.excludes for page in PAGES.values()) >= FULL_PATH
    assert all(sum(need not in page.excludes for page in PAGES.values()) >= 25 for need in NEEDS)


def blessed(table):
    return [player for player, holds in table.view["players"].items() if holds["blessings"]]


@pytest.mark.parametrize(("fingers", "winners"), [("1111", []), ("1211", ["B"]), ("2201", ["C"])])
def test_the_windfall_goes_to_one_traveller_at_most(table, fingers, winners):
    table.do("encounter", name="windfall").do("next").do("next")
    for number in fingers:
        table.do("answer", number=int(number))
    table.do("turn", card="10S").do("turn", card="9C")
    assert (table.game["result"], blessed(table)) == ("passed", winners)


def test_the_shears_offer_no_safe_way_to_a_party_with_no_blessings(table):
    table.do("encounter", name="widows-shears").do("next").do("next").do("stop")
    assert list(table.game["prompt"]["options"]) == ["weave", "snip"]


def test_the_box_cannot_draw_the_card_that_the_foxs_teller_holds(table):
    table.do("encounter", name="cinder-fox").do("next").do("answer", players=["B"])
    table.do("next").do("next").do("stop").do("answer", option="lie")
    assert "cannot draw" in table.refuses("turn")
    assert table.do("turn", card="3H").game["result"] == "failed"


def test_a_deck_with_no_suits_or_numbers_is_steered_from_encounters_that_need_them():
    deck = Deck(name="Birds", cards=tuple(Card(id=f"bird {n}", name=f"Bird {n}") for n in range(20)))
    book, met = Links(builtin_pack(), deck).content, set()
    for seed in range(100):
        journey = Journey(length=9, departed=True)
        scene = Scene(Party.seated([0, 1, 2]), Chance(str(seed), 0), content=book)
        for _ in range(9):
            met.add(journey.turn(scene, None).encounter)
            journey.game_closed(scene, "passed")
    assert {"low-door", "halfway-bridge", "cinder-fox", "windfall"} <= book.unsuited
    assert met == {*PAGES, "infected", "assassin"} - book.unsuited
    assert not any(Links(builtin_pack(), ours).content.unsuited for ours in BUILTIN_DECKS.values())


def test_the_mute_queens_reader_may_not_guess(table):
    table.do("encounter", name="mute-queen").do("next").do("answer", players=["B"]).do("turn")
    assert table.do("next").do("next").do("stop").game["prompt"]["players"] == ["C", "D"]


def test_the_night_judges_accused_may_not_vote(table):
    table.do("encounter", name="night-judge").do("next").do("answer", players=["B"]).do("next").do("stop")
    assert table.refuses("vote", votes={"A": "condemn", "B": "free"}) == "B has no vote in this."
    assert "at least one vote" in table.refuses("vote")
