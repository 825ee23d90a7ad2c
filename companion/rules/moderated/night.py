"""One night's choices, and what comes of them at dawn."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.rules.fields import Record, Seat
from companion.rules.refusal import require
from companion.rules.role_book import PowerRules, Ruleset

MAX_CHOICES = 500


class Choice(Record):
    player: Seat
    target: Seat | None
    """None takes back the player's choices."""
    power: str | None
    """None for a mere suspicion, which is what a player with nothing to do taps."""


@dataclass
class Night:
    ruleset: Ruleset
    roles: dict[Seat, str]
    living: list[Seat]
    spent: list[Choice]
    """The powers that work once, and were used on earlier nights."""
    choices: list[Choice]

    def team_of(self, seat: Seat) -> str:
        return self.ruleset.roles[self.roles[seat]].team

    def power_of(self, choice: Choice) -> PowerRules | None:
        return self.ruleset.roles[self.roles[choice.player]].powers.get(choice.power or "")

    def powers_left(self, seat: Seat) -> dict[str, PowerRules]:
        used = [one.power for one in self.spent if one.player == seat]
        powers = self.ruleset.roles[self.roles[seat]].powers
        return {name: power for name, power in powers.items() if name not in used}

    def choose(self, player: Seat, target: Seat | None, power: str | None) -> None:
        """With no `power`, the first that can be aimed at the target."""
        require(len(self.choices) < MAX_CHOICES, "table.too_long")
        if target is not None and (power or self.powers_left(player)):
            fitting = [
                name
                for name, rules in self.powers_left(player).items()
                if power in (None, name) and self._may_aim(rules, player, target)
            ]
            require(fitting, "moderator.not_that")
            power = fitting[0]
        self.choices.append(Choice(player=player, target=target, power=power))

    def standing(self) -> list[Choice]:
        """The last choice for each power; but the first inspection, since it has been answered."""
        standing: dict[tuple[Seat | str, str | None], Choice] = {}
        for choice in self.choices:
            if choice.target is None:
                standing = {key: one for key, one in standing.items() if not self._takes_back(choice, one)}
                continue
            power = self.power_of(choice)
            key = self.team_of(choice.player) if power and power.together else choice.player, choice.power
            if not (power and power.does == "inspect" and key in standing):
                standing[key] = choice
        return [*standing.values()]

    def known_to(self, seat: Seat) -> list[Choice]:
        return [choice for choice in self.standing() if self._is_shared(choice, seat)]

    def victims(self) -> list[Seat]:
        aimed = {one.target for one, power in self._with_powers("kill") if not power.unstoppable}
        return [seat for seat in self.living if seat in aimed]

    def effective(self) -> list[Choice]:
        """A power for a victim is not used on one who has ceased to be it."""
        victims = self.victims()
        return [
            one
            for one in self.standing()
            if not ((power := self.power_of(one)) and power.targets == "victim" and one.target not in victims)
        ]

    def dead(self) -> list[Seat]:
        guarded = {one.target for one, _ in self._with_powers("guard")}
        killed = {
            one.target
            for one, power in self._with_powers("kill", True)
            if power.unstoppable or one.target not in guarded
        }
        return [seat for seat in self.living if seat in killed]

    def _with_powers(self, does: str, effective: bool = False) -> Iterator[tuple[Choice, PowerRules]]:
        for choice in self.effective() if effective else self.standing():
            if (power := self.power_of(choice)) and power.does == does:
                yield choice, power

    def _is_shared(self, choice: Choice, seat: Seat) -> bool:
        power = self.power_of(choice)
        is_the_teams = power and power.together and self.team_of(choice.player) == self.team_of(seat)
        return choice.player == seat or bool(is_the_teams and choice.power in self.powers_left(seat))

    def _takes_back(self, withdrawal: Choice, choice: Choice) -> bool:
        power = self.power_of(choice)
        return self._is_shared(choice, withdrawal.player) and not (power and power.does == "inspect")

    def _may_aim(self, power: PowerRules, player: Seat, target: Seat) -> bool:
        return {
            "anyone": True,
            "others": target != player,
            "other_teams": self.team_of(target) != self.team_of(player),
            "victim": target in self.victims(),
        }[power.targets]
