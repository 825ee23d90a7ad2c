"""Finds the mistakes in a hidden-role game that its schema cannot."""

from collections.abc import Iterable, Iterator
from itertools import product

from companion.decks.spirits import SPIRITS
from companion.rules.moderated.views import NOBODY
from companion.rules.role_book import RoleBook
from companion.text.suggestions import instead_of
from companion.text.translation import gettext, listed

BLANKS = {"ask": ["victim"], "chosen": ["target"], "replay": ["player", "target"]}
"""Those that a power's texts may have. The game's other texts have none."""


def mistakes_in(book: RoleBook) -> list[tuple[str, str]]:
    """Each with its place in the file."""
    return [*_unknown_names(book), *_roles(book), *_teams(book)] or [*_casts(book)]


def _unknown_names(book: RoleBook) -> Iterator[tuple[str, str]]:
    def check(place: str, names: Iterable[str | None], known: Iterable[str]) -> Iterator[tuple[str, str]]:
        for name in (name for name in names if name and name not in known):
            yield (
                place,
                gettext('nothing is called "%(name)s": %(fix)s', name=name, fix=instead_of(name, known)),
            )

    yield from check("night", book.night, book.roles)
    yield from check("the_rest", [book.the_rest], book.roles)
    for size, cast in book.casts.items():
        yield from check(f"casts.{size}", cast, book.roles)
    for name, team in book.teams.items():
        yield from check(f"teams.{name}.rivals", team.rivals, book.teams)
    for name, role in book.roles.items():
        yield from check(f"roles.{name}.team", [role.team], book.teams)
        yield from check(f"roles.{name}.knows", role.knows, book.roles)
        yield from check(f"roles.{name}.cards", role.cards, SPIRITS)
        for key, power in role.powers.items():
            yield from check(f"roles.{name}.powers.{key}.finds", [power.finds], book.teams)


def _roles(book: RoleBook) -> Iterator[tuple[str, str]]:
    cards = [card for role in book.roles.values() for card in role.cards]
    for name, role in book.roles.items():
        if book.night.count(name) > 1 or (role.powers and name not in book.night):
            yield "night", gettext('"%(name)s" should be called once, since it has a power', name=name)
        if name in book.night and not (role.wake and role.sleep):
            yield f"roles.{name}", gettext("it is called at night: give it `wake` and `sleep`")
        if any(cards.count(card) > 1 for card in role.cards):
            yield f"roles.{name}.cards", gettext("a card can stand for one role, once: choose another")
        for key, power in role.powers.items():
            if (power.does == "inspect") != bool(power.finds):
                yield f"roles.{name}.powers.{key}", gettext('`finds` and does = "inspect" go together')
            if power.does != "inspect" and not power.chosen:
                yield (
                    f"roles.{name}.powers.{key}",
                    gettext("add `chosen`, which tells the player their choice"),
                )


def _teams(book: RoleBook) -> Iterator[tuple[str, str]]:
    for name, team in book.teams.items():
        if name == NOBODY:
            yield f"teams.{name}", gettext("that name is the box's: choose another")
        if (team.wins == "outlives") != bool(team.rivals):
            yield f"teams.{name}", gettext('`rivals` and wins = "outlives" go together')


def _casts(book: RoleBook) -> Iterator[tuple[str, str]]:
    for size in book.players:
        cast, place = book.cast_for(size), f"casts.{max(one for one in book.casts if one <= size)}"
        if (rest := size - sum(cast.values())) < 0:
            yield place, gettext("it has more roles than %(size)s players: take some out", size=size)
            continue
        counts = dict.fromkeys(book.teams, 0)
        for role, count in (*cast.items(), (book.the_rest, rest)):
            counts[book.roles[role].team] += count
        if problem := _problem_with(book, counts):
            yield place, gettext("with %(size)s players, %(problem)s", size=size, problem=problem)


def _problem_with(book: RoleBook, counts: dict[str, int]) -> str | None:
    """Deaths can leave any part of the cast alive. Somebody must have won before only one is."""
    ruleset, undecided = book.ruleset(), set[tuple[int, ...]]()
    for left in product(*(range(count, -1, -1) for count in counts.values())):
        living = [team for team, count in zip(counts, left, strict=True) for _ in range(count)]
        is_start, winner = not undecided, ruleset.winner_among(living)
        if is_start and winner:
            return gettext('"%(team)s" has won before the first night: change the cast', team=winner)
        before = ((*left[:place], count + 1, *left[place + 1 :]) for place, count in enumerate(left))
        if not winner and (is_start or undecided.intersection(before)):
            if len(living) <= 1:
                return gettext(
                    'the game cannot end if only "%(team)s" is left: give a team a way to win then',
                    team=listed(living),
                )
            undecided.add(left)
    return None
