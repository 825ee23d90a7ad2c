"""What one player of a moderated game may know."""

from collections.abc import Iterator

from companion.rules.fields import CardId, Seat
from companion.rules.game import SeatSecret
from companion.rules.lines import Blanks, Line
from companion.rules.moderated.night import Choice, Night


def secret_of(
    game: str,
    seat: Seat,
    role: str,
    card: CardId | None,
    night: Night | None,
    past: list[Choice],
    is_night: bool,
) -> SeatSecret:
    """There is no `night` until every card is dealt."""
    page = f"{game}.roles.{role}"
    secret = SeatSecret(card=card, role=role, title=f"{page}.title", words=[Line(key=f"{page}.about")])
    if night is None:
        return secret
    known = night.ruleset.roles[role].knows
    secret.knows = [other for other, theirs in night.roles.items() if theirs in known and other != seat]
    if secret.knows:
        secret.words.append(_line(night, game, "you_know", players=secret.knows))
    for choice in (*past, *night.standing()):
        power = night.power_of(choice)
        if choice.player == seat and power and power.does == "inspect" and choice.target is not None:
            secret.found[choice.target] = night.team_of(choice.target) == power.finds
            secret.words.append(_answer(game, night, choice.target, power.finds))
    if is_night and seat in night.living:
        secret.prompt = [*_prompt(game, seat, night, page)]
    return secret


def _prompt(game: str, seat: Seat, night: Night, page: str) -> Iterator[Line]:
    powers, chosen = night.powers_left(seat), {choice.power: choice for choice in night.known_to(seat)}
    for name, power in powers.items():
        choice, victims = chosen.get(name), night.victims() if power.targets == "victim" else None
        target = choice.target if choice and choice in night.effective() else None
        if target is not None and power.does == "inspect":
            yield _answer(game, night, target, power.finds)
        elif target is not None:
            yield Line(key=f"{page}.powers.{name}.chosen", blanks=Blanks(players={"target": [target]}))
        elif victims == []:
            yield _line(night, game, "no_victim")
        else:
            yield Line(key=f"{page}.powers.{name}.ask", blanks=Blanks(players={"victim": victims or []}))
    aims = [
        power.targets
        for name, power in night.ruleset.roles[night.roles[seat]].powers.items()
        if name not in powers
    ]
    if "victim" in aims:
        yield _line(night, game, "victim_is", victim=night.victims())
    if not powers:
        suspected = [one.target for one in chosen.values() if one.target is not None]
        yield _line(night, game, "suspected" if suspected else "suspect", target=suspected)


def _answer(game: str, night: Night, target: Seat, team: str | None) -> Line:
    line = _line(night, game, "found" if night.team_of(target) == team else "not_found", target=[target])
    line.blanks.words["team"] = f"{game}.teams.{team}.title"
    return line


def _line(night: Night, game: str, key: str, **players: list[Seat]) -> Line:
    return Line(key=key_of(game, key, night.ruleset.own_words), blanks=Blanks(players=players))


def key_of(game: str, key: str, own_words: tuple[str, ...]) -> str:
    """The game's own words for one of the moderator's lines, if it has any."""
    return f"{game}.words.{key}" if key in own_words else f"moderator.{key}"
