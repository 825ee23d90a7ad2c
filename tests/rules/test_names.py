import pytest

VAMPIRE = {"abilities": ["fly", "sneak"], "d8": 3, "d6": 4}


@pytest.mark.parametrize("twin", ["zoë", " Zoë ", "Zoe\u0308"])
def test_two_names_that_people_take_for_one_cannot_both_sit(table, twin):
    assert "share a name" in table.refuses("seat", players=["Zoë", twin])
    table.do("join", player="Zoë")
    assert "share a name" in table.refuses("join", player=twin)
    assert "share a name" in table.refuses("rename", player="A", name=twin)
    assert twin in table.do("rename", player="Zoë", name=twin).view["players"]


def test_a_name_is_found_however_its_accent_is_encoded(table):
    assert table.do("join", player="Zoë").do("give", player="Zoe\u0308", item="key").holdings("Zoë")["items"]


def test_a_leavers_name_can_be_taken_and_an_undo_keeps_the_two_apart(table):
    table.do("leave", player="B").do("rename", player="C", name="B")
    assert list(table.view["players"]) == ["A", "B", "D"]
    assert list(table.do("undo").view["players"]) == ["A", "B (1)", "B", "D"]


def test_someone_who_leaves_and_comes_back_keeps_what_they_earned(table):
    table.do("start", game="cells", vampires={"A": VAMPIRE}).do("escape", player="A")
    table.do("learn", player="A", ability="charm").do("close").do("leave", player="A").do("join", player="A")
    assert table.do("start", game="cells", prologue=True).game["earned"]["A"] == ["charm"]
