"""An evening for five with a camera and the narrator: how few taps it takes, and what is heard where."""

from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.tapping import ask, press, press_the_button, tap
from tests.taught_decks import eventually
from tests.voices import give_a_voice

FIVE = ["Ana", "Bo", "Cy", "Di", "Ed"]
COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => taps++)"
EAVESDROP = """window.heard = [];
    speechSynthesis.speak = ({ text }) => heard.push(text);
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function () {
        heard.push(`${this.loop ? "loop" : "once"} ${this.buffer.duration.toFixed(2)}`);
        start.call(this);
    };"""


class Evening:
    def __init__(self, box, page):
        self.box, self.page = box, page

    @property
    def taps(self):
        """With each question that the page asked."""
        return self.page.evaluate("taps + asked.length")

    def listen(self):
        self.box.listen()
        revision = self.box.box.broadcast.latest.revision
        expect(self.page.locator("body")).to_have_attribute("data-revision", str(revision))

    def lay(self, *cards):
        """In the tray, for the camera to read."""
        box = self.box.box
        revision = box.broadcast.latest.revision
        eventually(lambda: box.broadcast.latest.tray.activity not in ("absent", "learning"))
        box.camera_loop.wait_for_first_frame()
        box.demo.lay(list(cards))
        eventually(lambda: box.broadcast.latest.revision > revision)
        self.listen()

    def tap(self, name, exact=False):
        tap(self.page, name, exact)
        self.listen()

    def run_out_the_clock(self):
        self.box.clock.ahead += self.box.box.broadcast.latest.clock.countdown.seconds
        self.box.box.queue.call(lambda table: table.tick())
        self.listen()


@pytest.fixture
def evening(serve, visit):
    box = serve("demo")
    box.do("seat", players=FIVE)
    page = visit(box)
    page.evaluate(EAVESDROP + "; 0")
    tap(page, "Narrator", exact=True)
    page.evaluate(COUNT_TAPS)
    return Evening(box, page)


def deal_the_infected(evening):
    evening.tap("Play The Infected")
    evening.lay("QS", "2H", "3H", "4H", "5H")
    evening.box.box.demo.lay([])
    evening.run_out_the_clock()


def test_the_infected_takes_three_taps(evening):
    deal_the_infected(evening)
    evening.lay("QS")
    evening.tap("Cy", exact=True)
    evening.tap("Go on")
    assert (evening.box.view["players"]["Cy"]["blessings"], evening.taps) == (["QS"], 3)


def test_with_the_replay_of_eight_questions_it_takes_eleven(evening):
    deal_the_infected(evening)
    evening.tap("Log the questions")
    for target in "Bo", "Cy", "Di", "Ed", "Ana", "Bo", "Cy":
        ask(evening.page, target, "No")
    ask(evening.page, "Di", "The Infected!")
    evening.lay("QS")
    expect(evening.page.locator(".true-story li")).to_have_count(8)
    evening.tap("Go on")
    assert evening.taps == 11


def test_the_assassin_with_a_death_and_an_accusation_takes_three(evening):
    evening.tap("Play The Assassin")
    evening.lay("2H")
    press_the_button(evening.box)
    eventually(lambda: evening.box.view["game"]["outcry"])
    evening.lay("2H", "AS")
    evening.tap("Bo", exact=True)
    evening.tap("Go on")
    assert (evening.box.view["players"]["Bo"]["bargains"], evening.taps) == (["AS"], 3)


def test_a_short_journey_takes_at_most_fifteen(evening, visit, look):
    box, page, random = evening.box, evening.page, Random(1)
    tv, cards = visit(box, "/table", "tv"), iter(["7C", "AC", "4H"])
    evening.tap("A short journey")
    evening.tap("Share them out")
    while box.view["journey"]["stage"] != "epilogue":
        look(tv, f"{box.box.broadcast.latest.revision:02}")
        if box.view["journey"]["reckoning"]:
            tap(page, "Confirm the deaths")
        elif not box.view["game"]:
            evening.lay(next(cards))
        elif box.view["game"]["prompt"]["wants"] in ("ready", "clock", "say"):
            press(page.locator("#step"))
        else:
            press(random.choice(page.locator(".tale .replies button, .tale > form > .primary").all()))
        evening.listen()
    expect(tv.get_by_text("That is the end of the journey")).to_be_visible()
    assert len(box.view["journey"]["path"]) == 3
    assert evening.taps <= 15


def test_with_no_voice_in_the_box_the_browser_reads_and_each_line_is_captioned(evening):
    page = evening.page
    tap(page, "Play The Infected")
    first = page.wait_for_function("() => heard.find((one) => one.includes('ferry'))").json_value()
    assert first == "The ferry has not crossed in nine days."
    tap(page, "Repeat")
    expect(page.locator("#caption")).to_have_text(first)
    tap(page, "Skip")
    page.wait_for_function("() => heard.some((one) => one.includes('Stop there'))")
    tap(page, "Pause the narrator")
    expect(page.locator("#caption")).to_be_empty()


def test_the_sound_plays_from_the_one_place_that_the_host_picks(serve, visit, look, tmp_path, monkeypatch):
    def toll(heard_on):
        box.do("grant", as_="curse")
        box.do("undo")
        for page in pages.values():
            expect(page.locator(".cue")).to_have_text("A Curse")
        for page in pages.values():
            expect(page.locator(".cue")).to_be_empty()
        assert [
            name for name, page in pages.items() if "once 4.00" in page.evaluate("heard.splice(0)")
        ] == heard_on

    give_a_voice(tmp_path / "data", monkeypatch)
    box = serve()
    box.do("seat", players=FIVE)
    pages = {"tablet": visit(box), "tv": visit(box, "/table", "tv"), "phone": visit(box, "/table", "phone")}
    tablet, tv, phone = pages.values()
    for page in pages.values():
        page.evaluate(EAVESDROP + "; 0")
    phone.locator("h1").click()
    tap(tablet, "Play The Infected")
    tablet.wait_for_function("() => heard.includes('loop 20.00')")
    tap(tablet, "Narrator", exact=True)
    tablet.wait_for_function("() => heard.includes('once 0.40')")  # eight words
    tap(tablet, "Narrator", exact=True)
    toll(["tablet"])

    tablet.get_by_text("Menu", exact=True).click()
    tap(tablet, "From the display")
    tap(tablet, "Quieter")
    look(tablet, "menu", audit=True)
    expect(tablet.get_by_text("Volume 70")).to_be_visible()
    expect(tv.get_by_text("Tap this screen once")).to_be_visible()
    tv.mouse.click(900, 500)
    tv.wait_for_function("() => heard.includes('loop 20.00')")
    toll(["tv"])
    tap(tablet, "Scenery and effects")
    toll([])


def test_the_switches_for_who_is_playing_and_the_ways_round_an_encounter(serve, visit, look):
    box = serve()
    box.do("seat", players=FIVE)
    page = visit(box)
    tap(page, "A blind player")
    unsuited = page.locator("article", has_text="Not for a blind player")
    expect(unsuited).to_contain_text(["The Infected", "The Assassin", "Werewolf"])
    expect(unsuited).to_have_count(3)
    look(page, "1-lobby", audit=True)
    tap(page, "Play The Infected")
    expect(page.locator(".words")).to_have_attribute("aria-live", "polite")
    tap(page, "Practise first")
    for answer in "No", "Yes", "Yes", "Play for real":
        tap(page, answer, exact=True)
    tap(page, "Not this one")
    expect(page.get_by_text("What shall we play?")).to_be_visible()
