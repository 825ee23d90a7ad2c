"""Everything that the journal keeps of one table, and the way from a command to the rule for it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from companion.rules.encounter import Encounter
from companion.rules.fields import CardId, Names, NewSeat, Seat
from companion.rules.game import Game
from companion.rules.games import GAMES
from companion.rules.modes.journey import Journey
from companion.rules.modes.slot.convention import Convention
from companion.rules.modes.travel import KINDS
from companion.rules.moves import move, parse, rule_for
from companion.rules.party import TOKEN
from companion.rules.refusal import Malformed, Refusal, require
from companion.rules.scene import Awaited, Countdown, Scene
from companion.rules.scripted.game import Tale

CORRECTIONS = {"give", "take", "grant", "discard", "lift"}


class State(Convention):
    deck: str = "standard"
    edition: str | None = None
    """The stored copy of the pack that a journey, or an encounter played alone, began with."""

    def countdown(self) -> Countdown | None:
        return self.game.countdown() if self.game and self.playing else None

    def awaited(self) -> Awaited | None:
        if self.game:
            return self.game.awaited(self.party)
        if self.slot and self.slot.stage == "count":
            return Awaited(do="count", count=1)
        return Awaited(do="path") if self.wants_a_card else None

    def play(self, scene: Scene, do: str, fields: Mapping[str, object], names: Names) -> dict[str, object]:
        """Change this state by one command, and return its fields with seats in place of names.

        A refusal may leave the state half changed, so play on a copy.
        """
        if self.slot:
            require(do not in ("start", "encounter", "seek"), "slot.by_programme")
            require(do != "deck", "slot.deck_fixed")
            require(do != "join", "slot.no_typing")
            self.keep_to_the_slot(scene)
        owed = self.party.owes
        command = self._obey(scene, do, fields, names)
        if do in CORRECTIONS and self.party.owes == owed:  # paying the debt is part of the rewards
            self._correct_before_rewards_too(scene, do, fields, names)
        self.note_the_cards(scene)
        self.edition = (
            scene.content.edition if self.journey or self.slot or isinstance(self.game, Tale) else None
        )
        return command

    def _obey(self, scene: Scene, do: str, fields: Mapping[str, object], names: Names) -> dict[str, object]:
        if do == "start":
            kind, options = game_and_options(fields, names)
            self.start(scene, kind, options)
            return {"game": fields["game"], **options.model_dump(mode="json", by_alias=True)}
        owners = self, self.game, self.party, None if self.game else self.journey
        rule = next(filter(None, (rule_for(do, owner) for owner in owners)), None)
        if rule is None:
            raise _out_of_place(do, fields, names)
        command = parse(rule, fields, names)
        require(self.party.seats, "party.not_seated")
        if do == "expire":
            clock = self.countdown()
            require(clock and not clock.held, "clock.none")
        rule(scene, **dict(command))
        self.party = scene.party
        return command.model_dump(mode="json", by_alias=True)

    def _correct_before_rewards_too(
        self, scene: Scene, do: str, fields: Mapping[str, object], names: Names
    ) -> None:
        """So that an overruled result takes back its rewards alone, and the chronicle tells only of them."""
        if isinstance(self.game, Encounter) and (before := self.game.party_before_rewards):
            with suppress(Refusal):  # it corrected one of the rewards themselves
                State(party=before)._obey(replace(scene, party=before, cues=[]), do, fields, names)

    def start(self, scene: Scene, kind: type[Game], options: BaseModel) -> None:
        require(self.party.seats, "party.not_seated")
        self.open_round(scene, kind.model_fields["name"].default)
        fewest, most = kind.players[0], kind.players[-1]
        require(len(self.party.seats) in kind.players, "game.players", fewest=fewest, most=most)
        self.game = kind.start(scene, **dict(options))

    @move("void")
    def void(self, scene: Scene) -> None:
        require(self.playing, "game.none")
        self.game = None

    @move("close")
    def close(self, scene: Scene) -> None:
        """Clear a finished game from the screens."""
        require(self.game and self.game.over, "game.not_over")
        require(self.party.owes is None, "party.owes", player=self.party.owes)
        if self.journey and self.game:
            self.journey.move_on(scene, self.game.result)
        if self.slot and self.game:
            self.close_the_act(scene, str(self.game.result))
        self.game = None

    @move("deck")
    def use_deck(self, scene: Scene, name: str) -> None:
        """The ledger books one deck's cards, so the deck can change only while it holds none."""
        require(not self.playing, "game.under_way")
        require(all(card.startswith(TOKEN) for card in self.party.held), "party.deck_in_ledger")
        require(not (self.journey and self.journey.path), "journey.deck_fixed")
        self.deck, self.game, self.sought = name, None, None

    @move("grant")
    def grant(
        self,
        scene: Scene,
        as_: Literal["blessing", "bargain", "curse"],
        card: CardId | None = None,
        player: Seat | None = None,
    ) -> None:
        if card:
            self.party.require_in_deck([card])
            on_table = self.game.cards_in_play() if self.game and self.playing else ()
            require(card not in on_table, "party.card_in_play")
        if as_ == "curse":
            require(player is None, "party.curse_is_shared")
            self.party.curse(scene, card)
        elif player is None or card is None:
            raise Malformed(f'A {as_} needs the fields "player" and "card".')
        else:
            self.party.win(player, as_, card)

    @move("join")
    def join(self, scene: Scene, player: NewSeat) -> None:
        require(not self.playing, "game.under_way")
        self.party.welcome(player)

    @move("leave")
    def leave(self, scene: Scene, player: Seat) -> None:
        if self.slot:
            self.walk_away(scene, player)
            return
        require(not self.playing, "game.under_way")
        self.party.part_with(player)

    @move("reseat")
    def reseat(self, scene: Scene, players: list[Seat]) -> None:
        require(not self.playing, "game.under_way")
        self.party.rearrange(players)


def game_and_options(fields: Mapping[str, object], names: Names) -> tuple[type[Game], BaseModel]:
    options = dict(fields)
    name = options.pop("game", None)
    if not isinstance(name, str) or name not in GAMES:
        raise Malformed(f'The field "game" must be one of: {", ".join(GAMES)}.')
    return GAMES[name], parse(GAMES[name].start, options, names)


def _out_of_place(do: str, fields: Mapping[str, object], names: Names) -> Exception:
    """A well-formed move of some other game is against the rules; anything else is malformed."""
    rule = next(filter(None, (rule_for(do, kind) for kind in (*KINDS.values(), Journey))), None)
    if rule is None:
        return Malformed(f'There is no command "{do[:40]}".')
    parse(rule, fields, names)
    return Refusal("clock.none" if do == "expire" else "game.not_now")
