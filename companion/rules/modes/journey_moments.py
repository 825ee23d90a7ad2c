"""What a journey tells between its encounters."""

from collections.abc import Iterator
from dataclasses import replace

from companion.rules.content import Content
from companion.rules.fields import CardId
from companion.rules.games import GAMES
from companion.rules.modes.journey import JourneyView, Reckoning, Stop
from companion.rules.modes.practice import role_cards
from companion.rules.moment import (
    Audience,
    Moment,
    NameOf,
    NextStep,
    Passage,
    Place,
    Scales,
    aside,
    ask,
    cards,
    keyed,
    news,
    rule,
    story,
    who,
)
from companion.text.translation import N_


def journey_moment(journey: JourneyView, audience: Audience, content: Content) -> Moment:
    match journey.stage:
        case "inn":
            return _briefing(journey) if journey.briefing else _inn(journey, audience)
        case "path":
            return _path(journey, audience, content)
        case "encounter":
            stop = journey.path[-1]
            return threshold(stop.encounter, stop.card, journey.terrain, audience, content)
        case "epilogue":
            return _epilogue(journey, audience)
        case "heart" | "flight" as stage:
            assert journey.reckoning
            return _reckoning(stage, journey.reckoning, journey)


def detour_of(stop: Stop) -> Iterator[Passage]:
    if stop.detour:
        own, terrain = NameOf("encounter", stop.own or ""), keyed(f"journey.terrains.{stop.terrain}")
        yield rule(f"journey.detours.{stop.detour}", own=own, terrain=terrain).unspoken()


def threshold(encounter: str, card: CardId, place: Place, audience: Audience, content: Content) -> Moment:
    """The card is turned and nothing is running: one of the two games is to start, or a round was voided."""
    if encounter in content.scripts:
        told, step = ask("journey.dropped"), NextStep(N_("Begin it again"), "encounter", {"name": encounter})
    else:
        told = ask(f"{encounter}.blurb")
        step = NextStep(
            N_("Begin"), "start", {"game": encounter, "role": card} | GAMES[encounter].with_its_story, after=3
        )
    passages = [aside("host.title", title=NameOf("encounter", encounter)), *audience.on_arrival, told]
    return Moment("threshold", place, passages, step, art=encounter, card=card)


def _briefing(journey: JourneyView) -> Moment:
    told = story("journey.briefing", length=journey.length)
    end = story("journey.briefing_gentle" if journey.gentle else "journey.briefing_end")
    return Moment("briefing", "inn", [told, end], NextStep(N_("To the inn"), "briefed", after=1))


def _inn(journey: JourneyView, audience: Audience) -> Moment:
    inn = story("journey.inn.story").varied(journey.variation)
    choosers = [seat for seat, traveller in audience.party.travellers.items() if not traveller.items]
    if choosers:
        told, step = (
            ask("journey.inn.choose", player=who(choosers[0])),
            NextStep(N_("Share them out"), "share"),
        )
        chest = [aside("journey.inn.offers", items=keyed(*(f"items.{item}" for item in journey.chest)))]
        is_first = len(choosers) == len(audience.party.seats)
        return Moment("inn", "inn", [inn, *chest * is_first, told], step)
    carried = (
        aside(
            "journey.inn.takes",
            player=who(seat),
            item=NameOf("item", item),
            use=keyed(f"journey.uses.{item if item in journey.plan.helpful else 'none'}"),
        )
        for seat, traveller in audience.party.travellers.items()
        for item in traveller.items
    )
    passages = [inn, *carried, ask("journey.inn.ready")]
    return Moment("inn", "inn", passages, NextStep(N_("Into the Wood"), "depart", after=2))


def _path(journey: JourneyView, audience: Audience, content: Content) -> Moment:
    passages = []
    if not journey.path or journey.path[-1].terrain != journey.terrain:
        passages.append(story(f"journey.entering.{journey.terrain}").varied(journey.variation))
    if not journey.path:
        roles = {
            game: card
            for game, card in role_cards(content).items()
            if card and game in content.cards[card].encounters
        }
        planned = [card for card in content.cards if card in map(content.card_for, journey.plan.encounters)]
        if len(planned) == journey.length:
            passages.append(ask("journey.path.planned", cards=cards(*planned)))
            passages.append(rule("journey.path.unplanned", length=journey.length).unspoken())
        elif journey.has_role_cards and len(roles) == len(role_cards(content)):
            passages.append(rule("journey.path.full", **{game: cards(card) for game, card in roles.items()}))
        else:
            passages.append(rule("journey.path.any", length=journey.length))
        passages.append(rule("journey.path.drawn").unspoken())
    passages.append(ask("journey.path.turn", reader=who(audience.party.reader)))
    step = None if audience.has_camera else NextStep(N_("Let the box draw it"), "path")
    return Moment(f"path {len(journey.path)}", journey.terrain, passages, step)


def _reckoning(stage: Place, reckoning: Reckoning, journey: JourneyView) -> Moment:
    if journey.gentle:
        passages = [story(f"journey.{stage}.gentle"), *_weighing(reckoning, "gentle")]
    else:
        passages = [
            story(f"journey.{stage}.story").varied(journey.variation),
            rule(f"journey.{stage}.rule"),
            *_weighing(reckoning, stage),
        ]
    if reckoning.spared:
        passages.append(news("journey.reckoning.spared", players=who(*reckoning.spared)))
    if reckoning.tied:
        passages.append(ask("journey.reckoning.tie", players=who(*reckoning.tied)))
    label = N_("Confirm the deaths") if reckoning.doomed else N_("Go home")
    dead = {"dead": [who(seat) for seat in reckoning.doomed]}
    return Moment(
        stage, stage, passages, NextStep(label, "fates", dead, after=None if reckoning.doomed else 4)
    )


def _weighing(reckoning: Reckoning, words: str) -> Iterator[Passage]:
    """One traveller at a time. Where only the lots decide, the table may still draw for itself."""
    for seat, blessings in reckoning.blessings.items():
        scales = Scales(seat, blessings)
        brings = {0: "none", 1: "one"}.get(blessings, "some")
        yield aside(f"journey.reckoning.brings_{brings}", player=who(seat), count=blessings).showing(scales)
        scales = replace(
            scales,
            fate="level" if seat in reckoning.tied else "dies" if seat in reckoning.doomed else "lives",
        )
        yield (
            aside(f"journey.reckoning.{words}_{scales.fate}", player=who(seat)).showing(scales).numbered(seat)
        )


def _epilogue(journey: JourneyView, audience: Audience) -> Moment:
    travellers = audience.party.travellers
    living, dead = [seat for seat in travellers if seat not in journey.dead], journey.dead
    told = story(f"journey.epilogue.{journey.epilogue}", living=who(*living), dead=who(*dead))
    passages = [told.varied(journey.variation)]
    for seat in (seat for seat in living + dead if seat in travellers):
        fate, item = "died" if seat in dead else "lived", next(iter(travellers[seat].items), "nothing")
        passages.append(news(f"journey.{fate}.{item}", player=who(seat)))
    passages.append(ask("journey.epilogue.end"))
    return Moment("epilogue", "inn", passages, NextStep(N_("Play something else"), "again"))
