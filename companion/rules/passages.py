"""Passages and steps that several games share."""

from collections.abc import Iterator

from companion.rules.changes import Change
from companion.rules.dealing import DealingView
from companion.rules.fields import CardId
from companion.rules.moment import (
    Audience,
    NameOf,
    NextStep,
    Passage,
    Ring,
    ask,
    cards,
    news,
    rule,
    verdict,
    who,
)
from companion.rules.party import TOKEN
from companion.text.translation import N_


def rules_of(game: str, audience: Audience) -> Passage:
    """In full the first time, and afterwards in a sentence."""
    return rule(f"{game}.reminder" if audience.knows(game) else f"{game}.challenge")


def result_of(result: str | None) -> Passage:
    return verdict(f"host.{result}")


def loan_of(role: CardId, audience: Audience) -> Iterator[Passage]:
    """A role card that is in the ledger is lent for the round."""
    for seat, traveller in audience.party.travellers.items():
        if role in traveller.blessings + traveller.bargains:
            yield news("host.borrow", card=cards(role), player=who(seat))
    if role in audience.party.curses:
        yield news("host.borrow_curse", card=cards(role))


def dealing_of(dealing: DealingView, secret: bool, audience: Audience) -> Iterator[Passage]:
    """Nothing here depends on which cards were dealt."""
    if dealing.next is None:
        yield ask("host.bad_deal")
    elif secret and not audience.has_window:
        yield ask("host.deal_in_secret")
        waiting = (seat for seat in audience.party.seats if seat not in dealing.dealt)
        yield news("host.waiting_for", players=who(*waiting)).unspoken()
    else:
        by_whom = "in_secret" if secret else "by_camera" if audience.has_camera else "by_hand"
        yield rule(f"host.deal_{by_whom}")
        turn = ask("host.deal_to", player=who(dealing.next)).showing(Ring(turn=dealing.next))
        yield turn.unspoken() if audience.has_window and dealing.dealt else turn  # no voice keeps that pace


def roles_on_phones(audience: Audience) -> Iterator[Passage]:
    if audience.phones:
        yield rule("host.roles.on_phones", players=who(*audience.phones))


def redeal(dealing: DealingView) -> NextStep | None:
    return NextStep(N_("Deal again"), "redeal") if dealing.next is None else None


def debt_of(audience: Audience) -> Iterator[Passage]:
    if (debtor := audience.party.owes) is not None:
        blessings = audience.party.travellers[debtor].blessings
        if len(blessings) == 1:
            yield news("tale.changes.lost_blessing", player=who(debtor), thing=cards(*blessings))
        else:
            yield ask("host.owes", player=who(debtor))


def change_of(change: Change) -> Iterator[Passage]:
    key = "curse" if change.what == "curse" else f"{'gained' if change.gained else 'lost'}_{change.what}"
    thing = NameOf("item", change.thing) if change.what == "item" else cards(change.thing)
    yield news(f"tale.changes.{key}", player=who(change.player), thing=thing)
    if change.what == "bargain" and change.gained:
        yield news("host.binds", player=who(change.player), rule=NameOf("bargain", change.thing))


def cards_back(audience: Audience) -> Iterator[Passage]:
    if audience.in_slot:
        yield rule("slot.keep_cards")
        return
    kept = [card for card in audience.party.held if not card.startswith(TOKEN)]
    yield rule("host.cards_back_but", cards=cards(*kept)) if kept else rule("host.cards_back")
    if audience.has_more:
        yield rule("journey.path.stays").unspoken()
    if len(kept) < len(audience.party.held):
        yield rule("host.tokens").unspoken()


def closing(audience: Audience, after: float | None = 4) -> NextStep | None:
    """A game that was played alone stays on the screens until the table has done with it."""
    party = audience.party
    if party.owes is not None and len(party.travellers[party.owes].blessings) > 1:
        return None
    return NextStep(N_("Go on"), "close", after=after if audience.has_more else None)
