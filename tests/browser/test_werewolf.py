"""Werewolf with the tablet alone, and with a phone each."""

from playwright.sync_api import expect

from tests.browser.holding import holding
from tests.browser.tapping import seat, tap

PLAYERS = ["Ana", "Bo", "Cy", "Di", "Edmund", "Fen", "Gwendolyn"]


def until_called(box, page, role):
    while box.view["game"]["called"] != role:
        box.do("expire")
    expect(page.locator("body")).to_have_attribute("data-revision", str(box.box.broadcast.latest.revision))


def tap_the_ring(page, name, told):
    page.locator(".night-ring").get_by_role("button", name=name, exact=name in PLAYERS).click()
    expect(page.locator(".note")).to_contain_text(told)


def test_a_game_with_the_tablet_alone(serve, visit, look):
    box = serve()
    page, tv = visit(box), visit(box, "/table", "tv")
    seat(page, *PLAYERS)
    look(page, "0-lobby")
    tap(page, "Play Werewolf")
    for role, change in ("Werewolf", "One fewer"), ("Witch", "One more"):
        page.get_by_role("group", name=role, exact=True).get_by_role("button", name=change).click()
        page.wait_for_selector("body:not([aria-busy])")
    look(page, "1-cast", audit=True)
    tap(page, "Let the box draw the roles")
    tap(page, "Pass it round")
    who = {}
    for player in PLAYERS:
        page.get_by_text(f"I am {player},").click()
        with holding(page, "Hold to see your role") as told:
            who[told.split()[0]] = player
        box.clock.ahead += 10
        expect(page.get_by_text(f"I am {player},")).to_have_count(0)
    tap(page, "Switch the narrator on")
    tap(page, "Night falls")

    until_called(box, page, "werewolf")
    tap_the_ring(page, who["Werewolf"], "cannot be chosen")
    tap_the_ring(page, who["Hunter"], f"The pack will eat {who['Hunter']}")
    look(page, "2-night")
    look(tv, "2-night-tv")
    until_called(box, page, "seer")
    expect(page.locator(".note")).to_be_empty()
    tap_the_ring(page, who["Werewolf"], "yes, one of the werewolves")
    until_called(box, page, "witch")
    tap_the_ring(page, "What am I told?", f"{who['Hunter']} is to die")
    tap_the_ring(page, who["Seer"], f"You will poison {who['Seer']}")
    tap_the_ring(page, "Take it back", "only to use your poison")
    box.do("dawn")

    look(page, "3-shot")
    tap(page, who["Doctor"], exact=True)
    for player in who["Werewolf"], who["Seer"]:
        tap(page, player, exact=True)
    look(page, "4-day", audit=True)
    box.do("narration", action="pause")
    look(tv, "4-day-tv")
    tap(page, "Vote now")
    tap(page, who["Werewolf"], exact=True)
    expect(page.locator(".words .verdict")).to_have_text("The village wins")
    look(page, "5-over", audit=True)
    look(tv, "5-over-tv")
    page.goto("/chronicle")
    expect(page.get_by_text(f"{who['Seer']}: Seer.")).to_be_visible()


def test_a_game_with_phones(serve, visit, look):
    box, players = serve(), PLAYERS[:5]
    box.do("seat", players=players)
    phones = {player: visit(box, box.seat_url(player), "phone") for player in players}
    roles = dict(zip(players, ["werewolf", "seer", "witch", "villager", "villager"], strict=True))
    box.do("start", game="werewolf", roles=roles)
    with holding(phones["Bo"], "Hold to see your secret") as told:
        assert told.startswith("Seer.")
    tap_the_ring(phones["Ana"], "Di", "The pack will eat Di")
    expect(phones["Cy"].locator(".note")).to_contain_text("Di is to die")
    tap_the_ring(phones["Bo"], "Cy", "no, not of the werewolves")
    tap_the_ring(phones["Di"], "Ana", "You suspect Ana")
    look(phones["Cy"], "night")
    box.do("dawn")
    box.do("expire")
    expect(phones["Di"].get_by_text("Who is banished?")).to_have_count(0)
    look(phones["Bo"], "vote", audit=True)
    for player, target in ("Ana", "Bo"), ("Bo", "Ana"), ("Cy", "Ana"), ("Edmund", "Nobody"):
        tap(phones[player], target, exact=True)
    assert box.view["game"]["result"] == "village"


def test_sixteen_fit_the_ring_and_the_screens(serve, visit, look):
    box, players = serve(), [f"{name}{ending}" for name in [*PLAYERS, "Hal"] for ending in ("", " B")]
    box.do("seat", players=players)
    page, tv = visit(box), visit(box, "/table", "tv")
    box.do("start", game="werewolf")
    for do in "draw_roles", "lantern_away", "lantern_away", "nightfall", "dawn", "call_vote":
        box.do(do)
        for screen in page, tv:
            expect(screen.locator("body")).to_have_attribute(
                "data-revision", str(box.box.broadcast.latest.revision)
            )
            look(screen, f"{do}-{screen is tv}")
        if do == "nightfall":
            boxes = [one.bounding_box() for one in page.locator(".night-ring > *").all()]
            assert not any(overlap(one, other) for place, one in enumerate(boxes) for other in boxes[:place])
    box.do("result", result="werewolves")
    expect(page.locator(".words .verdict")).to_have_text("The werewolves win")
    box.listen()
    box.do("narrator", on=True)
    box.do("narration", action="pause")
    expect(tv.locator(".parts")).to_be_visible()
    look(page, "over")
    look(tv, "over-tv")


def overlap(one, other):
    return all(
        one[axis] < other[axis] + other[size] and other[axis] < one[axis] + one[size]
        for axis, size in (("x", "width"), ("y", "height"))
    )
