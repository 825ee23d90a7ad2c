"""Players who choose at random, for any test that wants whole games.

    players = random_players(rng, table.view)         # or AssassinPlayers(rng, table.view)
    send(table, players.start)
    while command := players.move(table.view):
        send(table, command)

They hold the real cards and never lie without the MASK, so every move of theirs must be accepted. All
else they take from the public view, so they are not confused by an undo or a restart.
`stray` gives a command that pays no heed to the rules.
"""

from companion.decks.standard import STANDARD
from companion.engine.command import Command
from companion.errors import Refused
from companion.rules.games.cells.vampire import ABILITIES
from companion.rules.refusal import Malformed

CARDS = [card.id for card in STANDARD.cards]


def send(table, command):
    table.table.execute(Command(**command))


def accepts(table, command):
    try:
        send(table, command)
    except (Refused, Malformed):
        return False
    return True


def do(name, **fields):
    return {"do": name} | {field.removesuffix("_"): value for field, value in fields.items()}


def held(view):
    """Every card and token in the ledger."""
    won = [card for one in view["players"].values() for card in one["blessings"] + one["bargains"]]
    return won + view["curse_cards"]


def carries(view, player, item):
    return item in view["players"][player]["items"]


class CardPlayers:
    def __init__(self, rng, view):
        self.rng = rng
        players = list(view["players"])
        others = [card for card in CARDS if card not in held(view) and card != self.role]
        cards = [self.role, *rng.sample(others, len(players) - 1)]
        self.deal = dict(zip(players, rng.sample(cards, len(cards)), strict=True))
        self.mode = rng.choice(self.modes)

    @property
    def start(self):
        options = {"known": {"deal": self.deal}, "host plays": {}}.get(self.mode, {self.mode: True})
        return do("start", game=self.name, role=self.role, **options)

    def deal_next(self, game):
        player = game["dealing"]["next"]
        return do("deal", player=player, card=self.deal[player])


class InfectedPlayers(CardPlayers):
    name, role, modes = "infected", "QS", ("host plays", "host plays", "known", "refereed")

    def hands(self, game):
        hands = dict(self.deal)
        for asked in game["questions"]:
            if not asked["answer"] and not asked["names_infected"]:
                hands[asked["asker"]], hands[asked["target"]] = hands[asked["target"]], hands[asked["asker"]]
        return hands

    def move(self, view):
        game, awaits = view["game"], view["awaits"]
        if game["phase"] == "lay":
            return do("lay", cards=sorted(self.deal.values()))
        if game["phase"] == "study":
            return do("expire")
        if game["phase"] == "deal":
            return self.deal_next(game) if game["dealing"] else do("dealt")
        if view["owes"]:
            blessings = view["players"][view["owes"]]["blessings"]
            return do("discard", player=view["owes"], card=self.rng.choice(blessings))
        if awaits and awaits["do"] == "claim":
            card = self.rng.choice([card for card in CARDS if card not in held(view)])
            return do("claim", card=card, as_=self.rng.choice(["blessing", "bargain"]))
        if awaits and awaits["player"] and (game["must_show"] or game["result"] or self.rng.random() < 0.5):
            return do("show", player=awaits["player"], card=self.hands(game)[awaits["player"]])
        return None if game["result"] else self.question(view)

    def question(self, view):
        game, rng = view["game"], self.rng
        target, card = rng.choice(game["targets"]), rng.choice(sorted(self.deal.values()))
        lies = carries(view, target, "mask") and rng.random() < 0.4
        question = do("ask", target=target, answer=(self.hands(game)[target] == card) != lies)
        logged = game["refereed"] or card == self.role or rng.random() < 0.5
        return question | {"card": card} if logged else question


class AssassinPlayers(CardPlayers):
    name, role, modes = "assassin", "AS", ("host plays", "host plays", "known", "refereed")

    @property
    def killer(self):
        return next(player for player, card in self.deal.items() if card == self.role)

    def move(self, view):
        game, rng = view["game"], self.rng
        if game["phase"] == "deal":
            return self.deal_next(game) if game["dealing"] else do("dealt")
        if self.killer in game["may_own_up"]:
            return do("show", player=self.killer, card=self.role)
        if game["result"]:
            return None
        victim = rng.choice([player for player in game["still_in"] if player != self.killer])
        if offer := game["offer"]:
            use = rng.random() < 0.7
            return do("knife", use=use, **({"target": victim} if use and offer["use"] == "stab" else {}))
        if accusation := game["accusation"]:
            accused = accusation["target"]
            by_tap = do("verdict", guilty=accused == self.killer)
            return rng.choice([by_tap, do("show", player=accused, card=self.deal[accused])])
        if rng.random() < (0.5 if game["phase"] == "hush" else 0.07):
            return do("expire")
        if game["phase"] == "hush" or rng.random() < 0.5:
            return do("fall", player=victim)
        accuser = rng.choice(game["accusers"])
        return do("accuse", player=accuser, target=rng.choice([p for p in game["still_in"] if p != accuser]))


class CellsPlayers:
    name = "cells"

    def __init__(self, rng, view):
        self.rng = rng
        players = list(view["players"])[:8]
        self.mode = rng.choice(["super_easy", "easy", "medium", "hard", "by hand"])
        picked = rng.sample(players, rng.randint(0, len(players)))
        self.start = do(
            "start",
            game="cells",
            vampires={
                player: {
                    "abilities": rng.sample(ABILITIES, 2),
                    "d8": rng.randint(1, 8),
                    "d6": rng.randint(1, 6),
                }
                for player in players
            },
            **({"betrayers": picked} if self.mode == "by hand" else {"mode": self.mode}),
        )

    def move(self, view):
        game, rng = view["game"], self.rng
        for player, vampire in game["vampires"].items():
            if vampire["may_learn"] and (game["result"] or rng.random() < 0.2):
                return do("learn", player=player, ability=rng.choice(vampire["may_learn"]))
        if game["phase"] == "unveiling":
            return do("unveil", player=rng.choice([p for p in game["vampires"] if p not in game["unveiled"]]))
        if game["result"]:
            return None
        if game["obstacles"]["to_come"] and rng.random() < 0.1:
            return do("meet" if game["obstacles"]["omen"] else "foreshadow")
        return self.pay_for(game["attempt"]) if game["attempt"] else self.deed(game)

    def pay_for(self, attempt):
        if attempt["roll"] is None:
            return do("roll", weakness=self.rng.random() < 0.3)
        fields = {field: attempt[field] for field in ("player", "using", "weakness", "roll")}
        return do("act", blood=self.rng.choice(attempt["splits"])["blood"], **fields)

    def deed(self, game):
        rng = self.rng
        inside = [player for player, vampire in game["vampires"].items() if vampire["fate"] == "inside"]
        player, *others = rng.sample(inside, len(inside))
        own = game["vampires"][player]["abilities"]
        using, weakness = rng.sample([*own, "bite", "mundane"], rng.choice([1, 1, 2])), rng.random() < 0.3
        if rng.random() < 0.3:
            return rng.choice([do("escape", player=player), do("attempt", player=player, using=using)])
        roll = rng.randint(1, (6, 8, 12)[weakness + any(means not in own for means in using)])
        blood = roll if game["alarm"] else rng.randint(1, roll - 1) if roll > 1 else rng.randint(0, 1)
        victim = {"victim": others[0]} if "bite" in using and others and rng.random() < 0.3 else {}
        return do("act", player=player, using=using, weakness=weakness, roll=roll, blood=blood, **victim)


def random_players(rng, view):
    """Of any game that this table can play now."""
    can_meet_spirits = len(view["players"]) >= 3 and not view["fled"]
    return rng.choice([CellsPlayers, *[InfectedPlayers, AssassinPlayers] * 2 * can_meet_spirits])(rng, view)


def stray(rng, view, cards):
    """A well-formed command that is most likely against the rules. It names only these `cards`."""
    player, other = rng.choices(list(view["players"]), k=2)
    card, yes = rng.choice(cards), rng.random() < 0.5
    using = rng.sample([*ABILITIES, *["bite", "mundane"] * 3], 1)
    victim = rng.choice([{}, {"victim": other}])
    return rng.choice(
        [
            do("give", player=player, item=rng.choice(["mask", "knife"])),
            do("take", player=player, item=rng.choice(["mask", "knife"])),
            do("grant", as_=rng.choice(["blessing", "bargain"]), card=card, player=player),
            do("discard", player=player, card=card),
            do("claim", card=card, as_="blessing"),
            do("lay", cards=rng.sample(cards, min(len(cards), len(view["players"])))),
            do("deal", player=player, card=card),
            do("show", player=player, card=card),
            do("ask", target=player, card=card, answer=yes),
            do("ask", target=player, answer=yes),
            do("fall", player=player),
            do("accuse", player=player, target=other),
            do("verdict", guilty=yes),
            do("knife", use=yes, **rng.choice([{}, {"target": other}])),
            do("act", player=player, using=using, roll=rng.randint(0, 9), blood=rng.randint(0, 5), **victim),
            do("attempt", player=player, using=using),
            do("roll", weakness=yes, **victim),
            do("escape", player=player),
            do("learn", player=player, ability=rng.choice(ABILITIES)),
            do("unveil", player=player),
            do(rng.choice(["expire", "dealt", "redeal", "meet", "foreshadow", "withdraw", "tell_roles"])),
        ]
    )
