"""What a slot tells between its games."""

from companion.rules.modes.slot.views import SlotView
from companion.rules.moment import Audience, Moment, NameOf, NextStep, ask, rule, story
from companion.rules.passages import debt_of
from companion.text.translation import N_


def slot_moment(slot: SlotView, audience: Audience) -> Moment:
    programme = f"programme.{slot.setup.programme}" if slot.setup.programme else "slot.own"
    match slot.stage:
        case "free":
            return Moment("free", "hearth")
        case "count":
            return Moment(
                "count", "hearth", [ask("slot.count" if audience.has_camera else "slot.count_by_hand")]
            )
        case "ending":
            label = N_("Count the cards back in") if slot.cards_out else N_("Free the table")
            return Moment("ending", "hearth", [story(f"{programme}.ending")], NextStep(label, "slot_count"))
    passages = [] if slot.begun else [rule("slot.take_seats"), story(f"{programme}.welcome")]
    passages += debt_of(audience)
    if not slot.ahead:
        step = NextStep(N_("On to the ending"), "slot_next", after=2)
        return Moment("no more", "hearth", [*passages, ask("slot.no_more")], step)
    game = slot.ahead[0].game
    passages.append(ask("slot.next", game=NameOf("encounter", game)))
    step = NextStep(N_("Begin"), "slot_next", after=5)
    return Moment(f"before {len(slot.records)}", "hearth", passages, step, art=game)
