"""Who wins Werewolf with the default casts. With `search`, it tries others for each size.

The tactics. The werewolves eat a seer who has spoken, or else anyone. The doctor guards that seer, or else
anyone. The witch cures the first victim, and poisons a named werewolf. The seer looks at somebody new, and
speaks on finding a werewolf or on being about to be banished. The village believes a seer three times in
four. It then banishes a named werewolf, and spares those who were cleared. Otherwise it banishes at random,
and the hunter shoots as it would banish. The fool is twice as likely to be picked as anyone else.
"""

import sys
from collections import Counter
from random import Random

from companion.packs.loader import builtin_pack
from companion.rules.chance import Chance
from companion.rules.content import Content
from companion.rules.moderated.game import Moderated
from companion.rules.party import Party
from companion.rules.scene import Scene

BOOK = builtin_pack().role_books["werewolf"]


class Village:
    def __init__(self, size, cast, seed):
        self.random, parts = Random(seed), [*Counter(cast).elements()]
        self.roles = dict(enumerate(parts + ["villager"] * (size - len(parts))))
        content = Content(role_books={"werewolf": BOOK})
        self.scene = Scene(Party.seated([*self.roles]), Chance("", 0), content=content)
        self.game = Moderated.start(self.scene, "werewolf", self.roles)
        self.seen, self.told, self.speaker, self.is_believed = {}, {}, None, self.random.random() < 0.75

    def living(self, *roles, but=()):
        return [
            seat for seat in self.game.living if self.roles[seat] in (roles or BOOK.roles) and seat not in but
        ]

    def speak(self, seer):
        self.speaker = seer
        self.told = self.seen | {seer: False} if self.is_believed else {}

    def named(self):
        return [seat for seat in self.game.living if self.told.get(seat)]

    def suspect(self):
        unknown = self.living(but=self.told) or self.game.living
        return self.random.choice(self.named() or unknown + self.living("fool"))

    def night(self):
        game, scene, pick, wolves = self.game, self.scene, self.random.choice, self.living("werewolf")
        speaker = [self.speaker] * (self.speaker in game.living)
        game.choose(scene, wolves[0], victim := pick(speaker or self.living(but=wolves)))
        for doctor in self.living("doctor"):
            game.choose(scene, doctor, pick(speaker or game.living))
        for seer in self.living("seer"):
            for target in self.random.sample(new := self.living(but=[seer, *self.seen]), min(1, len(new))):
                self.seen[target] = target in wolves
        for witch in self.living("witch"):
            for power, targets in ("cure", [victim]), ("poison", self.named()):
                if targets and power in game.night.powers_left(witch):
                    game.choose(scene, witch, targets[0], power)
        game.dawn(scene)

    def day(self):
        banished = self.suspect()
        for seer in self.living("seer"):
            if seer in (banished, self.speaker) or any(map(self.seen.get, self.game.living)):
                self.speak(seer)
                banished = self.suspect()
        self.game.banish(self.scene, banished)

    def result(self):
        while not self.game.over:
            if self.game.phase == "shot":
                self.game.shoot(self.scene, self.suspect())
            else:
                self.night() if self.game.phase == "night" else self.day()
        return self.game.result


def odds(size, cast, games):
    results = Counter(Village(size, cast, seed).result() for seed in range(games))
    return {team: results[team] / games for team in BOOK.teams}


def casts_to_try(size):
    helpers = ["seer"], ["seer", "doctor"], ["seer", "hunter"], ["seer", "doctor", "hunter"]
    helpers += ["seer", "doctor", "hunter", "witch"], ["seer", "doctor", "hunter", "witch", "fool"]
    for wolves in range(max(1, size // 5), size // 3 + 1):
        yield from (
            {"werewolf": wolves} | dict.fromkeys(one, 1) for one in helpers if len(one) + wolves < size
        )


if __name__ == "__main__":
    searching = "search" in sys.argv
    for size in BOOK.players:
        for cast in casts_to_try(size) if searching else [BOOK.cast_for(size)]:
            shares = odds(size, cast, 200 if searching else 2000)
            print(size, cast, *(f"{team} {share:.0%}" for team, share in shares.items()))
