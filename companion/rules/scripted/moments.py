"""What a written encounter tells."""

from collections.abc import Iterator
from typing import cast

from companion.rules.moment import (
    Audience,
    Moment,
    NameOf,
    NextStep,
    Passage,
    Place,
    Ring,
    Value,
    aside,
    ask,
    keyed,
    news,
    rule,
    story,
    values_of,
    who,
)
from companion.rules.party import ITEMS
from companion.rules.passages import cards_back, change_of, closing, result_of, roles_on_phones
from companion.rules.scripted.ballots import Tally
from companion.rules.scripted.prompts import Prompt, TaleView
from companion.text.translation import N_

Told = tuple[list[Passage], NextStep | None]


def tale_moment(tale: TaleView, audience: Audience) -> Moment:
    prompt, answers, figure = tale.prompt, values_of(tale.answers), None
    if prompt is None:
        passages, step = _outcome(tale, answers, audience)
    elif prompt.wants == "opening":
        passages, step = _opening(tale, answers, audience)
    elif prompt.clock:
        passages, step = _clock(tale, prompt, answers)
        figure = Ring(turn=prompt.players[0]) if prompt.players else None
    else:
        passages, step = _question(tale, prompt, answers, audience)
    place = cast(Place, tale.answers.value("terrain"))
    phones = roles_on_phones(audience) if tale.just_marked and prompt and prompt.wants != "clock" else ()
    passages = [*map(_tally, tale.tallies), *phones, *passages]
    name = f"{tale.moves} {prompt.wants if prompt else tale.outcome}"
    return Moment(name, place, passages, step, figure, art=tale.encounter, card=tale.card)


def _opening(tale: TaleView, answers: dict[str, Value], audience: Audience) -> Told:
    page = f"encounter.{tale.encounter}"
    passages = [
        aside("host.title", title=NameOf("encounter", tale.encounter)),
        *audience.on_arrival,
        story(f"{page}.story", **answers),
        *challenge_of(tale, audience),
    ]
    return passages, NextStep(N_("Begin"), "next", after=2)


def challenge_of(tale: TaleView, audience: Audience) -> Iterator[Passage]:
    page, answers = f"encounter.{tale.encounter}", values_of(tale.answers)
    yield ask(f"{page}.challenge", **answers)
    yield rule(f"{page}.help", **answers)
    for item in (item for item in ITEMS if item in audience.helpful.get(tale.encounter, ())):
        holders = tale.answers.players[item]
        key = "tale.carried" if holders else "tale.not_carried"
        is_blessed = any(one.blessings for seat, one in audience.party.travellers.items() if seat in holders)
        if holders and not is_blessed and item in audience.need_a_blessing.get(tale.encounter, ()):
            key = "tale.carried_unblessed"
        yield rule(key, player=who(*holders), item=NameOf("item", item))
    if audience.party.needs:
        yield rule("host.unhurried").unspoken()


def _clock(tale: TaleView, prompt: Prompt, answers: dict[str, Value]) -> Told:
    passages = [*_just_turned(tale), ask(prompt.key, **answers)]
    if prompt.item:
        holder, item = who(*tale.answers.players[prompt.item]), NameOf("item", prompt.item)
        key = "tale.extra_seconds" if prompt.extra >= 0 else "tale.fewer_seconds"
        passages.append(news(key, player=holder, item=item, seconds=abs(prompt.extra)))
    if prompt.wants == "ready":
        label = N_("Start the stopwatch") if prompt.clock == "stopwatch" else N_("Start the clock")
        return passages, NextStep(label, "next", after=None if prompt.wait else 2)
    passages = [passage.unspoken() for passage in passages]
    if prompt.players:
        passages.append(ask("tale.whose_turn", player=who(prompt.players[0])))
    elif not prompt.wait:
        passages.append(aside("tale.go"))
    return passages, NextStep(aside(f"{prompt.key}.stop", **answers), "stop")


def _question(tale: TaleView, prompt: Prompt, answers: dict[str, Value], audience: Audience) -> Told:
    ballot, reader = tale.ballot, who(audience.party.reader)
    on_phones = [seat for seat in ballot.waiting if seat in audience.phones] if ballot else []
    if ballot and ballot.waiting and prompt.wants == "number":
        answers = answers | {"traveller": who(ballot.next_to_ask(audience.phones))}
    passages = [*_just_turned(tale), ask(prompt.key, **answers)]
    if ballot and (on_phones or ballot.begun):
        waiting = news("host.waiting_for", players=who(*ballot.waiting)).unspoken()
        passages = [rule("tale.on_phones"), *passages] + [waiting] * bool(ballot.waiting)
    if prompt.wants == "say":
        return passages, NextStep(N_("Go on"), "next", after=None if prompt.wait or on_phones else 1.5)
    if prompt.wants == "card":
        may_draw = prompt.draw and not audience.has_camera
        return passages, NextStep(N_("Let the box draw it"), "turn") if may_draw else None
    if prompt.options:
        passages.append(aside("tale.options", **answers | {"options": keyed(*prompt.options.values())}))
    if prompt.tied:
        passages.append(ask("tale.tie", reader=reader))
    elif prompt.item:
        holder, item = who(*tale.answers.players[prompt.item]), NameOf("item", prompt.item)
        passages.append(news("tale.extra_votes", player=holder, item=item, votes=prompt.extra + 1))
    return passages, None


def _tally(tally: Tally) -> Passage:
    choice = (
        keyed(tally.option) if tally.option else who(tally.player) if tally.number is None else tally.number
    )
    return news("tale.tally", voters=who(*tally.voters), choice=choice)


def _just_turned(tale: TaleView) -> Iterator[Passage]:
    if name := tale.just_turned:
        answers = values_of(tale.answers)
        yield news(
            "tale.turned", cards=answers[name], number=answers[f"{name}_number"], suit=answers[f"{name}_suit"]
        )


def _outcome(tale: TaleView, answers: dict[str, Value], audience: Audience) -> Told:
    is_spared = tale.result == "failed" and all(change.what != "curse" for change in tale.changes)
    passages = [
        result_of(tale.result),
        story(str(tale.outcome), **answers),
        story(f"encounter.{tale.encounter}.closing", **answers),
        *(passage for change in tale.changes for passage in change_of(change)),
        *[news("tale.no_curse")] * is_spared,
        *cards_back(audience),
    ]
    return passages, closing(audience)
