"""What a pack's games/NAME.toml holds: a hidden-role game with nights and days, as data.

A `Ruleset` is the part that the rules read, and a game keeps its own copy. A `RoleBook` adds the words.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field, StrictInt

from companion.rules.fields import Flag
from companion.rules.party import MAX_PLAYERS, Need
from companion.rules.written import Text, Word, Written

Cast = dict[Word, Annotated[StrictInt, Field(ge=0, le=MAX_PLAYERS)]]
"""How many hold each role."""
Vote = Literal["most", "majority"]
MIN_PLAYERS = 3


class PowerRules(Written):
    does: Literal["kill", "guard", "inspect"]
    targets: Literal["others", "anyone", "other_teams", "victim"] = "others"
    """A victim is one whom a kill that can be stopped is aimed at. Whoever may target them is told who."""
    together: Flag = False
    """The team shares one choice, and the last stands."""
    once: Flag = False
    unstoppable: Flag = False
    finds: Word | None = None
    """The team that an inspection tests for."""


class RoleRules(Written):
    team: Word
    knows: tuple[Word, ...] = ()
    powers: Mapping[Word, PowerRules] = {}
    on_death: Literal["shoot"] | None = None
    cards: tuple[Text, ...] = ()
    """The spirits that stand for it, and so their ordinary cards."""


class TeamRules(Written):
    wins: Literal["banished", "outlives", "half"]
    rivals: tuple[Word, ...] = ()
    """The teams that it must outlive."""


class Ruleset(Written):
    roles: dict[Word, RoleRules]
    teams: dict[Word, TeamRules]
    """In the order in which their wins are tested."""
    night: tuple[Word, ...]
    call_seconds: int
    vote: Vote
    the_rest: Word
    """The role of everyone whom the cast does not name."""
    own_words: tuple[str, ...] = ()

    def winner_among(self, living: list[str]) -> str | None:
        """`living` has the team of each living player."""
        for name, team in self.teams.items():
            outlives = team.wins == "outlives" and not {*team.rivals} & {*living}
            if outlives or (team.wins == "half" and 0 < len(living) <= 2 * living.count(name)):
                return name
        return None


class Power(PowerRules):
    ask: Text
    chosen: Text | None = None
    """An inspection has its answer in place of this."""
    replay: Text


class Role(RoleRules):
    title: Text
    about: Text
    wake: Text | None = None
    sleep: Text | None = None
    powers: Annotated[Mapping[Word, Power], Field(max_length=4)] = {}


class Team(TeamRules):
    title: Text
    result: Text
    ending: Text


class RoleBook(Written):
    title: Text
    blurb: Text
    story: Text
    challenge: Text
    rules: Text
    rulings: Text | None = None
    credit: Text | None = None
    excludes: tuple[Need, ...] = ()
    night: Annotated[tuple[Word, ...], Field(min_length=1)]
    call_seconds: Annotated[StrictInt, Field(ge=5, le=120)] = 20
    day_seconds: Annotated[StrictInt, Field(ge=10, le=3600)] = 180
    vote: Vote = "most"
    the_rest: Word
    casts: Annotated[dict[Annotated[int, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)], Cast], Field(min_length=1)]
    """Each holds from its number of players up to the next."""
    teams: Annotated[dict[Word, Team], Field(min_length=2, max_length=6)]
    roles: Annotated[dict[Word, Role], Field(min_length=2, max_length=20)]
    words: dict[Word, Text] = {}
    """In place of the moderator's own."""

    @property
    def players(self) -> range:
        return range(min(self.casts), max(self.casts) + 1)

    def cast_for(self, players: int) -> Cast:
        """Without `the_rest`."""
        cast = self.casts[max(size for size in self.casts if size <= players)]
        return {role: count for role, count in cast.items() if count and role != self.the_rest}

    def ruleset(self) -> Ruleset:
        return Ruleset.model_validate(self.model_dump() | {"own_words": [*self.words]}, extra="ignore")

    def texts(self, name: str) -> Iterator[tuple[str, str]]:
        def of(prefix: str, table: Written, *fields: str) -> Iterator[tuple[str, str]]:
            return ((f"{prefix}.{field}", text) for field in fields if (text := getattr(table, field)))

        yield from of(name, self, "title", "blurb", "story", "challenge", "rules", "rulings", "credit")
        yield from ((f"{name}.words.{key}", text) for key, text in self.words.items())
        for key, team in self.teams.items():
            yield from of(f"{name}.teams.{key}", team, "title", "ending")
            yield f"{name}.results.{key}", team.result
        for key, role in self.roles.items():
            yield from of(f"{name}.roles.{key}", role, "title", "about", "wake", "sleep")
            for power_key, power in role.powers.items():
                yield from of(f"{name}.roles.{key}.powers.{power_key}", power, "ask", "chosen", "replay")
