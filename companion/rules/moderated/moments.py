"""What the moderator tells."""

from collections import defaultdict
from collections.abc import Iterator

from companion.rules.fields import Seat
from companion.rules.moderated.secrets import key_of
from companion.rules.moderated.views import NOBODY, Death, Ending, ModeratedView
from companion.rules.moment import (
    Audience,
    Keyed,
    Kind,
    Moment,
    NextStep,
    Passage,
    Ring,
    Value,
    aside,
    ask,
    cards,
    keyed,
    rule,
    story,
    verdict,
    who,
)
from companion.rules.passages import closing, dealing_of, redeal, roles_on_phones
from companion.text.translation import N_


def moderated_moment(game: ModeratedView, audience: Audience) -> Moment:
    teller, step = _Teller(game, audience), None
    if game.ending:
        passages, step = [*teller.ending(game.ending)], closing(audience)
    elif game.dealing:
        passages = [*teller.legend(), *dealing_of(game.dealing, True, audience)]
        step = redeal(game.dealing)
    elif game.phase == "cast":
        passages = [story(f"{game.name}.story"), rule(f"{game.name}.challenge"), teller.say("ask", "cast")]
        step = NextStep(N_("Let the box draw the roles"), "draw_roles")
    elif game.phase == "ready":
        passages = [*roles_on_phones(audience), teller.say("ask", "ready")]
        step = NextStep(N_("Night falls"), "nightfall")
    elif game.phase == "night":
        return Moment(game.beat, "night", [*teller.night()], figure=teller.ring, art=game.name)
    else:
        passages = [*teller.news(), *teller.day()]
        step = NextStep(N_("Vote now"), "call_vote") if game.phase == "day" else None
    name = f"{game.night} {game.news_is_of}" if game.night and not game.ending else game.phase
    return Moment(name, "village", passages, step, teller.ring if game.night else None, art=game.name)


class _Teller:
    def __init__(self, game: ModeratedView, audience: Audience) -> None:
        self._game = game
        self._all_have_phones = {*game.living} <= {*audience.phones}
        self.ring = Ring(out=game.out, turn=game.shooter, accused=game.nominees)

    def say(self, kind: Kind, key: str, /, **values: Value) -> Passage:
        return Passage(kind, key_of(self._game.name, key, self._game.own_words), values)

    def _title(self, role: str) -> Keyed:
        return keyed(f"{self._game.name}.roles.{role}.title")

    def legend(self) -> Iterator[Passage]:
        game = self._game
        for role, count in game.cast.items():
            if count:
                key = "cards_any" if role == game.the_rest and len(game.cards[role]) < count else "cards"
                yield self.say(
                    "rule", key, role=self._title(role), count=count, cards=cards(*game.cards[role])
                )

    def night(self) -> Iterator[Passage]:
        game = self._game
        if role := game.called or game.resting:
            if self._all_have_phones:
                yield self.say("ask", "phones_call" if game.called else "phones_rest", role=self._title(role))
            else:
                yield ask(f"{game.name}.roles.{role}.{'wake' if game.called else 'sleep'}")
        else:
            yield from self.news()
            yield self.say("ask", "phones_dusk" if self._all_have_phones else "dusk")

    def news(self) -> Iterator[Passage]:
        game = self._game
        if game.news_is_of == "night":
            yield self.say("aside", "dawn")
        voters: dict[Seat | None, list[Seat]] = defaultdict(list)
        for voter, target in game.votes.items():
            voters[target].append(voter)
        for target, seats in voters.items():
            yield self.say("news", "votes", voters=who(*sorted(seats)), target=who(target)).unspoken()
        if game.news_is_of and not game.news:
            yield self.say("news", f"quiet_{game.news_is_of}")
        yield from (self._death(death, "news") for death in game.news)

    def _death(self, death: Death, kind: Kind) -> Passage:
        values: dict[str, Value] = {"player": who(death.player), "by": who(death.by)}
        if role := self._game.shown.get(death.player):
            return self.say(kind, f"{death.cause}_as", role=self._title(role), **values)
        return self.say(kind, death.cause, **values)

    def day(self) -> Iterator[Passage]:
        game = self._game
        if game.phase == "shot":
            yield self.say("ask", "shoot", player=who(game.shooter))
        elif game.phase == "day":
            yield self.say("ask", "day")
            yield from (self.say("aside", "nominated", player=who(seat)) for seat in game.nominees)
        else:
            yield from [self.say("news", "accused", players=who(*game.nominees))] * bool(game.nominees)
            yield self.say("ask", "vote_on_phones" if self._all_have_phones else "vote")
            if game.voted:
                waiting = who(*(seat for seat in game.living if seat not in game.voted))
                yield Passage("news", "host.waiting_for", {"players": waiting}).unspoken()

    def ending(self, ending: Ending) -> Iterator[Passage]:
        game = self._game
        yield from (self._death(death, "aside").numbered(-1) for death in game.news)
        if game.result == NOBODY:
            yield self.say("verdict", NOBODY)
        else:
            yield verdict(f"{game.name}.results.{game.result}")
            yield self.say("news", "winners", players=who(*ending.winners))
            yield story(f"{game.name}.teams.{game.result}.ending")
        yield from self._replay(ending)
        yield self.say("aside", "replayed").showing(Ring(out=game.out, accused=ending.winners))

    def _replay(self, ending: Ending) -> Iterator[Passage]:
        game, out = self._game, list[Seat]()
        for number, played in enumerate(ending.rounds, 1):
            yield self.say("aside", "night_number", number=number).showing(Ring(out=[*out]))
            for choice in (one for one in played.choices if one.power):
                assert choice.target is not None
                key = f"{game.name}.roles.{game.shown[choice.player]}.powers.{choice.power}.replay"
                arrow = (choice.player, choice.target) if choice.player != choice.target else None
                told = aside(key, player=who(choice.player), target=who(choice.target)).numbered(number)
                yield told.showing(Ring(out=[*out], turn=choice.player, arrow=arrow))
            for death in played.deaths:
                out.append(death.player)
                yield self._death(death, "aside").showing(Ring(out=[*out]))
