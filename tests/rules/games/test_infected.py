import pytest

DEAL = {"A": "Bard", "B": "Raven", "C": "Infected", "D": "Moon"}
DEAL_2 = DEAL | {"A": "Infected", "C": "Bard"}


def refereed(table, deal=DEAL):
    return table.do("start", game="infected", role="Infected", deal=deal)


def host_plays(table, **options):
    table.do("start", game="infected", role="Infected", **options)
    return table.do("lay", cards=sorted(DEAL.values())).do("expire")


def ask(table, *questions):
    """Each as "B Raven yes"; "-" is a name that was not logged."""
    for question in questions:
        target, card, answer = question.split()
        table.do("ask", target=target, answer=answer == "yes", **({} if card == "-" else {"card": card}))
    return table


class TestWorkedExamples:
    def test_a_yes_puts_the_target_out_face_up_and_the_asker_goes_on(self, table):
        game = ask(refereed(table), "B Raven yes").game
        assert (game["out"], game["shown"], game["asker"]) == (["B"], {"B": "Raven"}, "A")

    def test_a_no_swaps_the_cards_and_bars_asking_straight_back(self, table):
        ask(refereed(table), "B Moon no")
        assert table.table.secrets()["hands"] == DEAL | {"A": "Raven", "B": "Bard"}
        assert "straight back" in table.refuses("ask", target="A", card="Raven", answer=True)

    def test_the_bar_lasts_one_question(self, table):
        ask(refereed(table), "B Moon no", "D Moon yes", "A Raven yes")
        assert table.game["out"] == ["D", "A"]

    def test_the_exposed_infected_picks_a_blessing_to_lose(self, table):
        for boon, card in ("blessing", "2H"), ("blessing", "3H"), ("bargain", "4H"):
            table.do("grant", as_=boon, card=card, player="C")
        ask(refereed(table), "C Infected yes")
        assert (table.game["result"], table.holdings("A")["blessings"]) == ("passed", ["Infected"])
        assert "C must first" in table.refuses("start", game="infected", role="Infected")
        table.do("discard", player="C", card="3H")
        assert table.holdings("C") == {"items": [], "blessings": ["2H"], "bargains": ["4H"]}
        assert table.view["owes"] is None

    def test_wrongly_naming_the_infected_puts_the_asker_out_face_down(self, table):
        game = ask(refereed(table), "B Infected no").game
        assert (game["out"], game["shown"], game["asker"]) == (["A"], {}, "B")
        assert table.table.secrets()["hands"] == DEAL

    def test_rewards_go_by_who_holds_the_plague_at_the_end(self, table):
        table.do("grant", as_="blessing", card="2H", player="A")
        ask(refereed(table), "C Moon no", "D Moon yes", "A Infected yes")
        assert (table.holdings("C")["blessings"], table.view["owes"]) == (["Infected"], "A")

    def test_play_goes_on_after_the_infected_is_out_face_down(self, table):
        ask(refereed(table, DEAL_2), "B Infected no", "C Bard yes")
        assert table.game["result"] is None
        ask(table, "D Moon yes")
        assert (table.game["result"], table.view["curses"]) == ("failed", 1)
        table.refuses("claim", card="2H", as_="blessing")

    def test_an_infected_who_outlasts_everyone_claims_one_card(self, table):
        ask(refereed(table, DEAL_2), "B Raven yes", "C Bard yes", "D Moon yes")
        table.do("claim", card="2H", as_="bargain")
        assert (table.view["curses"], table.holdings("A")["bargains"]) == (1, ["2H"])
        table.refuses("claim", card="3H", as_="blessing")

    def test_the_bar_is_lifted_when_nobody_else_is_left(self, table):
        ask(refereed(table), "B Raven yes", "D Moon yes", "C Raven no", "A Infected yes")
        assert table.game["result"] == "passed"

    def test_the_masked_infected_may_deny_it(self, table):
        game = ask(refereed(table.do("give", player="C", item="mask")), "C Infected no").game
        assert (game["out"], game["asker"]) == (["A"], "C")

    def test_a_false_yes_puts_the_liar_out_showing_the_true_card(self, table):
        game = ask(refereed(table.do("give", player="B", item="mask")), "B Infected yes").game
        assert (game["out"], game["shown"], game["asker"]) == (["B"], {"B": "Raven"}, "A")
        assert game["result"] is None

    def test_any_yes_that_turns_up_the_infected_passes(self, table):
        game = ask(refereed(table.do("give", player="C", item="mask")), "C Moon yes").game
        assert (game["result"], game["shown"]["C"]) == ("passed", "Infected")

    def test_an_unknown_deal_is_recovered_from_the_cards_shown_at_the_end(self, table):
        ask(host_plays(table), "C - no", "D - yes", "A Infected yes")
        for player, card in {"A": "Infected", "B": "Raven", "C": "Bard", "D": "Moon"}.items():
            table.do("show", player=player, card=card)
        story = table.game["ending"]["story"]
        assert (story["deal"], story["way"]) == (DEAL, ["C", "A"])


class TestLaying:
    @pytest.mark.parametrize(
        ("cards", "complaint"),
        [
            (["QS", "2H", "3H"], "3 cards, and there must be 4"),
            (["QS", "2H", "3H", "3H"], "3 of hearts is there twice"),
            (["5H", "2H", "3H", "4H"], "Queen of spades must be among the cards"),
            (["QS", "2H", "3H", "KD"], "King of diamonds is in the ledger"),
        ],
    )
    def test_what_is_amiss_is_named(self, table, cards, complaint):
        table.do("grant", as_="bargain", card="KD", player="B").do("start", game="infected", role="QS")
        assert complaint in table.refuses("lay", cards=cards)

    def test_the_identities_are_shown_during_the_study_alone(self, table):
        table.do("start", game="infected", role="Infected").do("lay", cards=list(DEAL.values()))
        assert table.game["identities"] == list(DEAL.values())
        table.refuses("ask", target="B", answer=False)
        table.do("expire")
        assert table.game["phase"] == "deal"
        assert "Raven" not in str(table.view)
        assert "Raven" not in str(ask(table, "B Raven no").view)

    def test_beginners_keep_the_names_on_screen(self, table):
        assert host_plays(table, beginners=True).do("dealt").game["crib"] == sorted(DEAL.values())

    @pytest.mark.parametrize("change", [{"A": "Raven"}, {"C": "Owl"}, {"A": "2H"}])
    def test_an_unsound_deal_is_refused_in_one_wording(self, table, change):
        table.do("grant", as_="blessing", card="2H", player="D")
        reason = table.refuses("start", game="infected", role="Infected", deal=DEAL | change)
        assert reason.startswith("That deal does not fit")

    def test_a_refereed_deal_takes_every_card_alike_and_begins_only_when_sound(self, table):
        host_plays(table, refereed=True)
        for player, card in (DEAL | {"B": "Bard"}).items():
            assert table.view["awaits"]["player"] == player
            table.do("deal", player=player, card=card)
        assert (table.game["phase"], table.game["dealing"]["next"]) == ("deal", None)
        assert "Bard" not in str(table.view)
        table.do("deal", player="B", card="Raven")
        assert (table.game["phase"], table.table.secrets()["hands"]) == ("play", DEAL)


class TestQuestions:
    @pytest.mark.parametrize(
        "question",
        [
            {"target": "A", "card": "Bard", "answer": True},
            {"target": "B", "card": "Raven", "answer": True},
            {"target": "C", "card": "Owl", "answer": False},
            {"target": "C", "card": "Moon", "answer": True},
            {"target": "C", "card": "Infected", "answer": False},
            {"target": "C", "answer": False},
            {"target": "Nobody", "card": "Moon", "answer": False},
        ],
    )
    def test_a_wrong_question_costs_nothing(self, table, question):
        ask(refereed(table), "B Raven yes").refuses("ask", **question)

    def test_with_no_known_deal_a_yes_to_the_infected_waits_for_the_card(self, table):
        ask(host_plays(table), "C Infected yes")
        assert (table.game["result"], table.game["out"]) == (None, [])
        table.refuses("ask", target="B", answer=False)
        table.refuses("show", player="C", card="Moon")
        assert table.do("show", player="C", card="Infected").game["result"] == "passed"

    def test_the_last_yes_of_a_mask_waits_and_may_yet_pass(self, table):
        ask(host_plays(table.do("give", player="C", item="mask")), "B - yes", "D - yes", "C - yes")
        assert table.game["result"] is None
        assert table.do("show", player="C", card="Infected").game["result"] == "passed"

    def test_a_card_that_is_face_down_cannot_be_shown_or_tested(self, table):
        ask(refereed(table), "B Infected no")
        assert table.refuses("show", player="A", card="Bard") == table.refuses(
            "show", player="A", card="Moon"
        )

    def test_one_card_cannot_be_shown_by_two(self, table):
        ask(host_plays(table), "B - yes").do("show", player="B", card="Raven")
        assert "already shown" in ask(table, "C - yes").refuses("show", player="C", card="Raven")


class TestEnding:
    def test_a_survivor_who_may_not_be_the_infected_must_show_before_claiming(self, table):
        ask(host_plays(table), "B Infected no", "C - yes", "D - yes")
        table.refuses("claim", card="2H", as_="blessing")
        table.do("show", player="B", card="Infected").do("claim", card="2H", as_="blessing")
        assert table.holdings("B")["blessings"] == ["2H"]

    def test_running_out_of_time_is_a_curse_with_no_draw(self, table):
        table.do("start", game="infected", role="Infected", deal=DEAL_2, limit=60).wait(60)
        assert (table.game["result"], table.view["curses"]) == ("failed", 1)
        table.refuses("claim", card="2H", as_="blessing")

    def test_a_lent_role_card_stays_its_holders_and_the_winner_gets_a_token(self, table):
        ask(refereed(table.do("grant", as_="blessing", card="Infected", player="D")), "C Infected yes")
        assert table.holdings("D")["blessings"] == ["Infected"]
        assert table.holdings("A")["blessings"] == ["token-1:Infected"]
        assert table.do("discard", player="A", card="Infected").holdings("A")["blessings"] == []

    def test_the_third_curse_ends_the_journey_after_its_rewards(self, table):
        table.do("grant", as_="curse", card="2C").do("grant", as_="curse")
        ask(refereed(table, DEAL_2), "B Raven yes", "C Bard yes", "D Moon yes")
        assert table.do("claim", card="2H", as_="blessing").view["fled"]
        assert "fled" in table.refuses("start", game="infected", role="Infected")

    def test_the_reader_moves_on_after_a_result_but_not_after_a_void(self, table):
        assert refereed(table).do("void").view["reader"] == "A"
        assert refereed(table).do("result", result="passed", winner="D").view["reader"] == "B"
        table.refuses("result", result="failed")

    def test_the_true_story_tells_the_masks_lies(self, table):
        ask(refereed(table.do("give", player="B", item="mask")), "B Raven no", "C Infected yes")
        assert [beat["lie"] for beat in table.game["ending"]["story"]["beats"]] == [True, False]

    def test_a_record_that_does_not_fit_says_so_and_can_be_overruled(self, table):
        ask(host_plays(table), "B Infected no", "C - yes", "D - yes").do("show", player="D", card="Infected")
        assert (table.game["ending"]["fits"], table.game["ending"]["story"]) == (False, None)
        table.do("overrule", result="passed", winner="B")
        assert (table.view["curses"], table.view["reader"]) == (0, "B")
        assert table.holdings("B")["blessings"] == ["Infected"]

    def test_overruling_returns_the_blessing_paid_and_keeps_corrections_made_since(self, table):
        ask(refereed(table.do("grant", as_="blessing", card="2H", player="C")), "C Infected yes")
        table.do("discard", player="C", card="2H").do("grant", as_="bargain", card="3H", player="C")
        table.do("give", player="C", item="key").do("overrule", result="failed")
        assert table.holdings("C") == {"items": ["key"], "blessings": ["2H"], "bargains": ["3H"]}
        assert (table.holdings("A")["blessings"], table.view["curses"]) == ([], 1)
