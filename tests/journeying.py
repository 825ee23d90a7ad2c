"""Plays whatever the table is asking for, at random but for the stated odds."""

from companion.decks.builtin import builtin_deck

GOES_WELL = 2 / 3
"""How often a table passes one of the two games, or beats a clock."""


def next_command(view, random):
    """Judgements and choices are even among what is offered; a stopwatch reads 20 to 60 seconds."""
    game, journey = view["game"], view["journey"]
    if view["owes"]:
        return {
            "do": "discard",
            "player": view["owes"],
            "card": view["players"][view["owes"]]["blessings"][0],
        }
    if game and game["result"]:
        return {"do": "close"}
    if game and game["name"] == "tale" and not game["prompt"]["draw"]:
        return {"do": "turn", "card": random.choice(cards_in_the_deck(view))}
    if game and game["name"] == "tale":
        return reply_to(game["prompt"], random)
    if game:
        winner, culprit = random.sample(list(view["players"]), 2)
        if random.random() < GOES_WELL:
            return {"do": "result", "result": "passed", "winner": winner, "culprit": culprit}
        return {"do": "result", "result": "failed"}
    match journey["stage"]:
        case "inn":
            return {"do": "depart" if all(one["items"] for one in view["players"].values()) else "share"}
        case "path":
            return {"do": "path"}
        case "encounter":
            return {
                "do": "start",
                "game": journey["path"][-1]["encounter"],
                "role": journey["path"][-1]["card"],
            }
    return {"do": "fates", "dead": journey["reckoning"]["doomed"]}


def cards_in_the_deck(view):
    held = [card for one in view["players"].values() for card in one["blessings"] + one["bargains"]]
    out = {*held, *view["curse_cards"], view["game"]["card"]}
    return [card.id for card in builtin_deck(view["deck"]).cards if card.id not in out]


def reply_to(prompt, random):
    match prompt["wants"]:
        case "clock" if prompt["clock"] == "stopwatch":
            return {"do": "stop", "seconds": random.randint(20, 60)}
        case "clock":
            each_turn = GOES_WELL if prompt["clock"] == "countdown" else 0.9
            return {"do": "stop" if random.random() < each_turn else "expire"}
        case "card":
            return {"do": "turn"}
        case "yes or no":
            return {"do": "answer", "yes": random.random() < 0.5}
        case "number":
            return {"do": "answer", "number": random.randint(0, prompt["most"])}
        case "option":
            return {"do": "answer", "option": random.choice(list(prompt["options"]))}
        case "player":
            return {"do": "answer", "players": [random.choice(prompt["players"])]}
        case "players":
            return {"do": "answer", "players": [one for one in prompt["players"] if random.random() < 0.5]}
    return {"do": "next"}


def play_until(table, done, random):
    while not done(table.view):
        table.do(**next_command(table.view, random))
    return table


def stage_is(*stages):
    return lambda view: view["journey"]["stage"] in stages


def on_the_path(table, short=False):
    return table.do("journey", short=short).do("depart")


def settle(table, result="passed"):
    """End the open encounter by the table's word, and go on."""
    stop = table.view["journey"]["path"][-1]
    if not table.game:
        table.do("start", game=stop["encounter"], role=stop["card"])
    return table.do("result", result=result).do("close")
