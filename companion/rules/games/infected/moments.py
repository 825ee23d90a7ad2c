"""What The Infected tells."""

from collections.abc import Iterator
from itertools import islice

from companion.rules.games.infected.question_log import TrueStory
from companion.rules.games.infected.views import Ending, InfectedView
from companion.rules.moment import (
    Audience,
    Moment,
    NextStep,
    Passage,
    Ring,
    aside,
    ask,
    cards,
    news,
    rule,
    story,
    who,
)
from companion.rules.passages import (
    cards_back,
    closing,
    dealing_of,
    debt_of,
    loan_of,
    redeal,
    result_of,
    rules_of,
)
from companion.text.translation import N_

MAX_REPLAYED = 60


def infected_moment(game: InfectedView, audience: Audience) -> Moment:
    name, step, figure, party = str(game.phase), None, None, audience.party
    if game.phase == "lay":
        count = len(party.seats)
        lay = ask("infected.lay", role=cards(game.role), count=count, others=count - 1)
        passages = [
            story("infected.story"),
            rules_of("infected", audience),
            *loan_of(game.role, audience),
            lay,
        ]
    elif game.phase == "study":
        passages = [ask("infected.study")]
    elif game.dealing:
        passages, step = [*dealing_of(game.dealing, game.secret, audience)], redeal(game.dealing)
        passages = [rule("infected.gather")] * game.secret + passages
    elif game.phase == "deal":
        passages = [ask("infected.deal", reader=who(party.reader))]
        step = NextStep(N_("Everyone has a card"), "dealt", after=8 + 3 * len(party.seats))
    elif game.ending:
        passages, name = [*_ending(game, game.ending, audience)], f"over {game.result}"
        wants_a_card = bool(game.ending.unshown and not game.ending.story)
        after = 4 if not wants_a_card else None if game.ending.survivor is not None else 30
        step = None if game.ending.may_claim else closing(audience, after)
    elif game.to_name:
        passages, name = [ask(f"infected.name_the_{game.to_name}")], game.to_name
    elif game.logged:
        passages, name, figure = [*_last_question(game, audience)], f"{len(game.questions)}", _ring(game)
    else:
        passages = [
            *_mask(game, audience),
            aside("infected.asks", player=who(game.asker)),
            ask("infected.question"),
        ]
        passages.append(ask("infected.lay_it_down" if audience.has_camera else "infected.say_so"))
        step = None if audience.has_camera else NextStep(N_("The Infected is found"), "found")
    return Moment(name, "ferry", passages, step, figure, art="infected", card=game.role)


def _mask(game: InfectedView, audience: Audience) -> Iterator[Passage]:
    if (holder := audience.party.holder_of("mask")) is not None and holder not in game.out:
        mask = rule("infected.mask", player=who(holder))
        yield mask.unspoken() if game.questions else mask


def _last_question(game: InfectedView, audience: Audience) -> Iterator[Passage]:
    if game.must_show is not None:
        yield ask("host.show", player=who(game.must_show))
        return
    for last in game.questions[-1:]:
        effect = "out_face_up" if last.answer else "out_face_down" if last.names_infected else "swapped"
        yield news(f"infected.{effect}", asker=who(last.asker), target=who(last.target))
    if game.refereed and not game.questions:
        yield rule("infected.look")
    yield from _mask(game, audience)
    yield ask("infected.asks", player=who(game.asker))


def _ring(game: InfectedView) -> Ring:
    """The last question stays drawn, since everyone is trying to remember it."""
    for last in game.questions[-1:]:
        return Ring(
            game.out, turn=game.asker, arrow=(last.asker, last.target), face_up=[*game.shown.values()]
        )
    return Ring(turn=game.asker)


def _ending(game: InfectedView, ending: Ending, audience: Audience) -> Iterator[Passage]:
    yield result_of(game.result)
    if game.result == "failed":
        yield news("infected.cursed")
    else:
        if ending.culprit is not None:
            yield news("infected.carrier", player=who(ending.culprit))
        if ending.winner is not None:
            yield news("infected.winner", player=who(ending.winner))
    yield from debt_of(audience)
    just_out = [last.target for last in game.questions[-1:] if last.answer and last.target not in game.shown]
    if ending.may_claim:
        yield ask("infected.claim", player=who(ending.survivor))
    elif ending.unshown and not ending.story:
        yield ask("host.show", player=who((just_out or ending.unshown)[0]))
    yield story(f"infected.{game.result}")
    yield story("infected.closing")
    if ending.story and ending.story.beats:
        yield from islice(_replay(ending.story), MAX_REPLAYED)
        first, *others = ending.story.way
        yield news("infected.way" if others else "infected.stayed", first=who(first), others=who(*others))
    yield from cards_back(audience)


def _replay(tale: TrueStory) -> Iterator[Passage]:
    """The plague's trail, move by move."""
    out, carrier = list[int](), tale.way[0]
    yield aside("infected.replay.began", player=who(carrier)).showing(Ring(marked=carrier))
    for number, beat in enumerate(tale.beats):
        if beat.answer or beat.names_infected:
            out = [*out, beat.target if beat.answer else beat.asker]
            what = "wrong" if not beat.answer else "caught" if beat.target == carrier else "out"
        else:
            what = "safe" if beat.carrier == carrier else "gave" if beat.carrier == beat.target else "took"
        carrier = beat.carrier
        ring = Ring(out, arrow=(beat.asker, beat.target), marked=carrier)
        yield (
            aside(f"infected.replay.{what}", asker=who(beat.asker), target=who(beat.target))
            .showing(ring)
            .numbered(number)
        )
        if beat.lie:
            yield aside("infected.replay.lie").numbered(number)
