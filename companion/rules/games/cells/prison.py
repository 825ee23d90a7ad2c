"""The vampires and their Plan: what an action costs, and what comes of it."""

from companion.rules.fields import Model, Seat
from companion.rules.games.cells.vampire import Means, Vampire, blood_may_pay
from companion.rules.games.cells.views import Action, Attempt, Split
from companion.rules.refusal import require


class Prison(Model):
    vampires: dict[Seat, Vampire] = {}
    actions: list[Action] = []

    @property
    def full_plan(self) -> int:
        return sum(vampire.stake for vampire in self.vampires.values())

    @property
    def plan(self) -> int:
        return self.actions[-1].split.plan_left if self.actions else self.full_plan

    @property
    def alarm(self) -> bool:
        return bool(self.actions) and self.plan == 0

    @property
    def inside(self) -> list[Seat]:
        return [seat for seat, vampire in self.vampires.items() if vampire.fate == "inside"]

    def actions_since(self, seat: Seat) -> int:
        """How many the others have taken since this vampire's last."""
        latest_first = enumerate(reversed(self.actions))
        return next((since for since, action in latest_first if action.player == seat), len(self.actions))

    def prisoner(self, player: Seat) -> Vampire:
        require(player in self.inside, "cells.not_inside", player=player)
        return self.vampires[player]

    def attempt(self, player: Seat, using: list[Means]) -> Attempt:
        vampire = self.prisoner(player)
        for means in using:
            require(vampire.can_use(means), "cells.lacks", player=player, ability=means)
        calm, weakened = vampire.die_for(using, weakness=False), vampire.die_for(using, weakness=True)
        return Attempt(player=player, using=using, die=calm, die_with_weakness=weakened)

    def rolled(self, attempt: Attempt, weakness: bool, roll: int, victim: Seat | None) -> Attempt:
        die = attempt.die_if(weakness)
        require(1 <= roll <= die, "cells.bad_roll", sides=int(die))
        if victim is not None:
            require("bite" in attempt.using, "cells.victim_of_a_bite")
            require(victim in self.inside and victim != attempt.player, "cells.bad_victim")
        splits = [self._split(attempt, roll, blood) for blood in blood_may_pay(roll, self.alarm)]
        return attempt.model_copy(
            update={"weakness": weakness, "roll": roll, "victim": victim, "splits": splits}
        )

    def pay(self, attempt: Attempt, blood: int) -> None:
        """A Bite is paid for first. Its victim is drained even if the biter dies of it."""
        splits = {split.blood: split for split in attempt.splits}
        if self.alarm:
            require(blood in splits, "cells.all_from_blood")
        require(blood in splits, "cells.bad_split", least=min(splits), most=max(splits))
        vampire = self.vampires[attempt.player]
        vampire.lose(blood)
        if "bite" in attempt.using:
            vampire.feed(makes_a_ghoul=attempt.victim is None)
        if attempt.victim is not None:
            victim = self.vampires[attempt.victim]
            victim.lose(victim.blood)
        self.actions.append(
            Action(
                player=attempt.player,
                using=attempt.using,
                victim=attempt.victim,
                die=attempt.die_if(attempt.weakness),
                split=splits[blood],
            )
        )

    def _split(self, attempt: Attempt, roll: int, blood: int) -> Split:
        vampire, plan = self.vampires[attempt.player], roll - blood
        kills = blood >= vampire.blood
        refills = "bite" in attempt.using and not kills
        return Split(
            blood=blood,
            plan=plan,
            blood_left=vampire.full_blood if refills else max(0, vampire.blood - blood),
            plan_left=max(0, self.plan - plan),
            kills=kills,
            breaks_plan=plan >= self.plan > 0,
        )
