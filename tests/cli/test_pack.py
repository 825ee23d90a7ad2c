import pytest
from click.testing import CliRunner

from companion.cli.main import main
from companion.content import BUILTIN
from companion.packs.files import files_in
from companion.packs.loader import builtin_pack, own_texts, read_pack
from companion.packs.renderer import TextRenderer
from tests.packing import HEAD, PAGE, PASS, encounter, write_pack


def run(*arguments):
    return CliRunner().invoke(main, ["pack", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def page(tmp_path):
    (tmp_path / "page.txt").write_text(PAGE, "utf-8")
    return tmp_path / "page.txt"


def test_the_built_in_pack_has_no_mistakes():
    assert "Tales of the Wood has no mistakes" in run("check", BUILTIN).output


def test_check_prints_each_mistake_and_fails(tmp_path):
    result = run("check", write_pack(tmp_path, trial=encounter('{ say = "Hi" }'), words="a = 'b'"))
    assert result.exit_code == 1
    assert [line.split(":")[0] for line in result.output.splitlines()] == [
        "words/mine.toml",
        "encounters/trial.toml",
        "Error",
    ]


def test_an_imported_page_is_read_passed_or_failed_and_booked(table, page, tmp_path):
    assert "== Help ==\nThe RING may" in run("import", page, "--pack", tmp_path / "new" / "mine").output
    table.table.use_pack(read_pack(files_in(tmp_path / "new" / "mine")))
    table.do("encounter", name="tollkeeper")
    assert "Two {coins} a head" in TextRenderer(table.table.pack_version).html(
        table.game["prompt"]["key"], table.game
    )
    table.do("next").do("answer", yes=True).do("answer", players=["C"])
    assert (table.game["result"], len(table.holdings("C")["bargains"])) == ("passed", 1)
    table.do("encounter", name="tollkeeper").do("next").do("answer", yes=False)
    assert (table.game["result"], table.view["curses"]) == ("failed", 1)
    assert "the pole stays down" in table.table.words.say(table.game["outcome"])


@pytest.mark.parametrize("title", ["The Tollkeeper", "The Infected"])
def test_importing_again_is_harmless_and_loses_no_edit_unasked(page, tmp_path, title):
    page.write_text(PAGE.replace("The Tollkeeper", title, 1), "utf-8")
    folder = tmp_path / "mine"
    assert [run("import", page, "--pack", folder).exit_code for _ in range(2)] == [0, 0]
    (file,) = folder.glob("*/*.toml")
    file.write_text(edited := file.read_text("utf-8").replace("A pole", "A gate"), "utf-8")
    assert "--replace" in run("import", page, "--pack", folder).output
    assert file.read_text("utf-8") == edited
    run("import", page, "--pack", folder, "--replace")
    assert "A pole" in file.read_text("utf-8")


def test_a_page_that_cannot_be_split_leaves_nothing_behind(page, tmp_path):
    page.write_text("A shopping list")
    assert run("import", page, "--pack", tmp_path / "mine").exit_code == 1
    assert not (tmp_path / "mine").exists()


def test_a_title_cannot_lead_out_of_the_pack_or_break_its_file(page, tmp_path):
    page.write_text(PAGE.replace("The Tollkeeper", '../../"""{x}', 1).replace("A pole", '"""\\'), "utf-8")
    run("import", page, "--pack", tmp_path / "mine")
    assert read_pack(files_in(tmp_path / "mine")).encounters["x"].story.startswith('"""\\ lies')


@pytest.mark.parametrize("game", ["infected", "assassin"])
def test_a_published_page_for_a_built_in_game_replaces_only_its_words(shared, tmp_path, game):
    source = shared / "sources" / f"the-{game}.txt"
    assert run("import", source, "--pack", tmp_path).exit_code == run("check", tmp_path).exit_code == 0
    pack, ours = read_pack(files_in(tmp_path)), builtin_pack()
    changed = own_texts(pack).keys() - {"pack.title"}
    parts = ["story", "challenge", "rules", "passed", "failed", "out_of_time", "closing"]
    assert changed == {f"{game}.{part}" for part in parts} & ours.texts.keys()
    assert source.read_text("utf-8").splitlines()[4] in pack.texts[f"{game}.story"]


@pytest.mark.parametrize(
    "loss", ["the tallest loses a Blessing", "whoever has a Blessing must discard it", "give up a Blessing"]
)
def test_an_imported_loss_is_taken_and_not_given(table, page, tmp_path, loss):
    page.write_text(PAGE.replace("the pole stays down", loss), "utf-8")
    run("import", page, "--pack", tmp_path / "mine")
    table.table.use_pack(read_pack(files_in(tmp_path / "mine")))
    table.do("grant", as_="blessing", card="7H", player="C")
    table.do("encounter", name="tollkeeper").do("next").do("answer", yes=False)
    assert "Who loses a Blessing?" in table.table.words.say(table.game["prompt"]["key"])
    assert table.do("answer", players=["C"]).holdings("C")["blessings"] == []


def test_check_warns_of_cards_that_no_known_deck_has(tmp_path):
    head = HEAD + 'cards = ["bog-unkle", "D3", "3D", "The Bog Uncle"]\n'
    result = run("check", write_pack(tmp_path, trial=encounter(PASS, head=head)))
    warnings = [line for line in result.output.splitlines() if line.startswith("Warning")]
    assert result.exit_code == 0
    assert [line.rpartition("write ")[2] for line in warnings] == ['"bog-uncle".', '"3D".']


@pytest.mark.parametrize(("terrains", "mend"), [('["Mire"]', "'mire'"), ("[]", "at least 1")])
def test_a_wrong_list_of_terrains_is_one_mistake(tmp_path, terrains, mend):
    head = f"{HEAD}terrains = {terrains}\n"
    mistake, _count = run("check", write_pack(tmp_path, trial=encounter(PASS, head=head))).output.splitlines()
    assert mend in mistake
