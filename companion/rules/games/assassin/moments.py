"""What The Assassin tells."""

from collections.abc import Iterator
from dataclasses import replace

from companion.rules.games.assassin.views import AssassinView, Ending, Event, Outcry
from companion.rules.moment import (
    Audience,
    Moment,
    NameOf,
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
    loan_of,
    redeal,
    result_of,
    roles_on_phones,
    rules_of,
)
from companion.text.translation import N_

Told = tuple[list[Passage], NextStep | None]


def assassin_moment(game: AssassinView, audience: Audience) -> Moment:
    name, figure = f"{game.phase} {len(game.events)} {game.outcry}", None
    if game.phase == "deal":
        passages, step = _before_play(game, audience)
    elif game.ending:
        name, passages = f"over {game.result}", [*_ending(game, game.ending, audience)]
        bargain_waits = game.ending.cause == "two_left" and game.ending.winner is None
        step = None if bargain_waits else closing(audience)
    else:
        passages, step = _in_play(game, audience)
        arrow = (game.accusation.player, game.accusation.target) if game.accusation else None
        figure = Ring(game.out, arrow=arrow, face_up=game.laid_down)
    return Moment(name, "feast", passages, step, figure, art="assassin", card=game.role)


def _before_play(game: AssassinView, audience: Audience) -> Told:
    role, others = cards(game.role), len(audience.party.seats) - 1
    opening, loan = story("assassin.story"), loan_of(game.role, audience)
    if game.secret:
        told = [opening, rules_of("assassin", audience), *_how_to_play(game, audience), *loan]
        if game.dealing is None:
            return [*told, ask("assassin.look")], NextStep(N_("Start the clock"), "dealt", after=5)
        shuffle = rule("assassin.shuffle", role=role, others=others)
        return [*told, shuffle, *dealing_of(game.dealing, True, audience)], redeal(game.dealing)
    if game.dealing:
        gather = rule("assassin.gather", role=role, others=others)
        return [opening, gather, *loan, *dealing_of(game.dealing, False, audience)], redeal(game.dealing)
    if game.cardless and not game.roles_told:
        return [opening, ask("assassin.cardless")], NextStep(N_("Tell the roles"), "tell_roles", after=1)
    passages = [rules_of("assassin", audience), *_how_to_play(game, audience)]
    if game.cardless:
        passages = [*roles_on_phones(audience), *passages]
    if not (game.cardless or game.refereed):
        deal = ask(
            "slot.same_cards" if audience.has_spare_cards else "assassin.deal", role=role, others=others
        )
        passages = [opening, *passages, *loan, deal]
    return passages, NextStep(
        N_("Start the clock"), "dealt", after=3 if game.cardless or game.refereed else 25
    )


def _how_to_play(game: AssassinView, audience: Audience) -> Iterator[Passage]:
    by_cards = audience.has_camera and not game.cardless
    if by_cards:
        yield rule("assassin.dying")
        how = "assassin.accusing_known" if game.refereed and not audience.has_window else "assassin.accusing"
        yield rule(how if audience.has_button else f"{how}_by_tap")
    else:
        yield rule("assassin.briefing" if audience.has_button else "assassin.briefing_by_tap")
    if (holder := audience.party.holder_of("knife")) is not None:
        yield rule(
            "assassin.knife_by_cards" if by_cards and not game.refereed else "assassin.knife",
            player=who(holder),
        )


def _in_play(game: AssassinView, audience: Audience) -> Told:
    passages = [_event(last) for last in game.events[-1:]]
    if offer := game.offer:
        is_sure = offer.use == "return" or game.events[-1].target is not None
        passages.append(ask(f"assassin.knife_{offer.use if is_sure else 'maybe'}", player=who(offer.player)))
        return passages + [rule("assassin.no_accusing")] * (game.events[-1].deed == "fell"), None
    if accusation := game.accusation:
        accused = who(accusation.target)
        return [
            news("assassin.accuses", player=who(accusation.player), target=accused),
            ask("host.show", player=accused),
        ], None
    if game.outcry and game.outcry.guilty is not False:
        return [
            _question_about(
                game.outcry, by_names=game.cardless or (game.refereed and not audience.has_window)
            )
        ], None
    if game.phase == "hush":
        return [ask("assassin.hush")], None
    if game.outcry:
        return [ask("assassin.wrong" if audience.has_camera else "assassin.who_was_wrong")], None
    watch = ask("assassin.watch")
    passages.append(watch.unspoken() if game.events else watch)
    return passages, NextStep(N_("I accuse"), "outcry")


def _question_about(outcry: Outcry, by_names: bool) -> Passage:
    if outcry.guilty:
        return ask("assassin.who_was_right")
    if not by_names and outcry.accuser is None:
        return ask("assassin.accused_shows")
    return (
        ask("assassin.who_accuses")
        if outcry.accuser is None
        else ask("assassin.whom", player=who(outcry.accuser))
    )


def _event(event: Event) -> Passage:
    is_whole = event.player is not None and (
        event.target is not None or event.deed not in ("wronged", "caught")
    )
    words = "events" if is_whole else "unnamed" if event.player is None else "untargeted"
    return news(f"assassin.{words}.{event.deed}", player=who(event.player), target=who(event.target))


def _ending(game: AssassinView, ending: Ending, audience: Audience) -> Iterator[Passage]:
    yield result_of(game.result)
    yield news(f"assassin.causes.{ending.cause}")
    if ending.killer is not None:
        yield news("assassin.killer", player=who(ending.killer))
    if game.result == "failed":
        yield news("assassin.cursed")
    if ending.winner is not None:
        yield news("assassin.winner", player=who(ending.winner))
        yield news("host.binds", player=who(ending.winner), rule=NameOf("bargain", game.role))
    yield story(f"assassin.{'out_of_time' if ending.cause == 'time' else game.result}")
    yield story("assassin.closing")
    if ending.killer is not None and sum(event.player is not None for event in game.events) > 1:
        yield from _replay(game.events, ending.killer)
    if ending.winner is not None or ending.cause != "two_left":
        yield from cards_back(audience)
    else:
        yield ask("assassin.show_yourself")


def _replay(events: list[Event], killer: int) -> Iterator[Passage]:
    out: list[int] = []
    yield aside("assassin.replay").showing(Ring(marked=killer))
    for event in (event for event in events if event.player is not None):
        gone = {"fell": event.player, "wronged": event.player, "stabbed": event.target}.get(event.deed)
        out = [
            seat
            for seat in [*out, gone]
            if seat is not None and (event.deed, seat) != ("returned", event.player)
        ]
        ends = (killer, event.player) if event.deed == "fell" else (event.player, event.target)
        arrow = (ends[0], ends[1]) if ends[0] is not None and ends[1] is not None else None
        yield replace(_event(event), kind="aside").showing(Ring(out, arrow=arrow, marked=killer))
        if (event.deed, event.player) == ("wronged", killer):
            yield aside("assassin.bluff")
