import json
import re
import sys

import pytest

from companion.errors import BadInput
from hardware.system.commands import CommandFailed, run
from hardware.system.helper_socket import HelperSocket
from hardware.system.profiles import HOTSPOT, id_of
from hardware.system.requests import Report, parse_request
from tests.hardware.fake_pi_os import CABLE, FakePi


@pytest.fixture
def pi(tmp_path):
    """Installed, and then started away from any network."""
    return FakePi(tmp_path).power_up().power_up()


def ask(pi, do, **fields):
    answers = []
    pi.helper.handle(parse_request(json.dumps({"do": do, **fields}).encode()), answers.append)
    [answer] = answers
    return answer


def status(pi):
    return ask(pi, "report").status


def join(pi, ssid="Home", password="open sesame", reached=True):
    pi.while_waiting = lambda: reached and ask(pi, "reached")
    ask(pi, "join", ssid=ssid, password=password)
    pi.while_waiting = lambda: None


def known(pi):
    return [network.ssid for network in status(pi).known]


def test_a_new_box_takes_a_name_and_a_password_of_its_own_and_keeps_them(pi):
    name, password = pi.on_air
    assert re.fullmatch("table-[a-z0-9]{4}", name)
    assert len(password) >= 12
    assert pi.power_up().on_air == (name, password)


def test_installing_keeps_a_name_that_the_owner_chose_and_does_not_start_the_hotspot(tmp_path):
    pi = FakePi(tmp_path, name="attic").power_up()
    assert (status(pi).name, pi.on_air) == ("attic", None)


def test_a_cloned_card_comes_on_air_with_a_new_name_and_password_and_writes_them_down(pi):
    ask(pi, "rename", name="attic")
    original = pi.on_air
    clone = pi.power_up(board="two").on_air
    assert not set(clone) & set(original)
    ask(pi, "note_code", code="RAVEN7")
    assert all(part in pi.note for part in (*clone, "RAVEN7"))


def test_an_identity_from_a_newer_version_is_refused_untouched(pi):
    (pi.root / "identity.json").write_text('{"format": 2, "board": "one"}')
    with pytest.raises(BadInput, match="newer version"):
        pi.power_up()
    assert "2" in (pi.root / "identity.json").read_text()


def test_a_network_is_kept_once_the_gm_has_reached_the_box_on_it(pi):
    join(pi)
    assert (pi.on_air[0], status(pi).fault) == ("Home", None)
    assert list(pi.root.glob("run/**/*.nmconnection")) == []
    assert known(pi.power_up()) == ["Home"]


def test_a_wrong_password_brings_the_hotspot_back_and_says_so(pi):
    hotspot = pi.on_air
    join(pi, password="open barley")
    assert (pi.on_air, known(pi)) == (hotspot, [])
    assert "could not use Home" in status(pi).fault


def test_a_network_on_which_no_tablet_reaches_the_box_is_left(pi):
    hotspot = pi.on_air
    ask(pi, "reached")  # too early to prove anything
    join(pi, reached=False)
    assert (pi.on_air, known(pi)) == (hotspot, [])
    assert "as 192.0.2.7, but no tablet reached it" in status(pi).fault


def test_a_mistyped_password_does_not_spoil_a_network_that_worked(pi):
    join(pi)
    before = pi.on_air
    join(pi, password="open barley")
    assert pi.on_air == before


def test_when_the_old_network_has_gone_too_the_hotspot_comes_on_even_if_switched_off(pi):
    hotspot = pi.on_air
    join(pi)
    ask(pi, "allow_hotspot", allowed=False)
    assert pi.hotspot["connection"]["autoconnect"] == "false"
    pi.in_reach = {}
    join(pi, ssid="Venue")
    assert pi.on_air == hotspot


def test_during_a_trial_other_changes_wait_but_reports_and_shutting_down_do_not(pi):
    def meanwhile():
        pi.while_waiting = lambda: None
        assert ask(pi, "report").trying == "Home"
        with pytest.raises(BadInput, match="still busy"):
            ask(pi, "use_hotspot")
        ask(pi, "shut_down")

    pi.while_waiting = meanwhile
    ask(pi, "join", ssid="Home", password="open sesame")
    assert ("systemctl", "--no-block", "poweroff") in pi.commands


@pytest.mark.parametrize("asked", [{"do": "new_password"}, {"do": "rename", "name": "attic"}])
def test_the_answer_goes_out_before_the_hotspot_changes(pi, asked):
    before, at_the_answer = pi.on_air, []
    pi.helper.handle(parse_request(json.dumps(asked).encode()), lambda _: at_the_answer.append(pi.on_air))
    assert at_the_answer == [before]
    assert pi.on_air == (status(pi).name, status(pi).hotspot_password) != before


def test_typed_text_reaches_no_command_and_adds_nothing_to_a_file(pi):
    ssid, password = "--ask [ipv4] $(x) é;1;", "[ipv4] method=shared #"
    pi.in_reach = {ssid: password}
    join(pi, ssid, password)
    assert known(pi) == [ssid]
    assert pi.active["ipv4"]["method"] == "auto"
    assert not any("ipv4" in word for command in pi.commands for word in command)


def test_only_a_wifi_network_that_is_not_in_use_can_be_forgotten(pi):
    join(pi)
    for network, why in (id_of("Home"), "in use"), (HOTSPOT, "does not know"), (CABLE, "does not know"):
        with pytest.raises(BadInput, match=why):
            ask(pi, "forget", network=str(network))
    ask(pi, "use_hotspot")
    ask(pi, "forget", network=str(id_of("Home")))
    assert known(pi) == []


def test_the_hotspot_cannot_be_switched_off_from_under_the_gm(pi):
    with pytest.raises(BadInput, match="in use"):
        ask(pi, "allow_hotspot", allowed=False)


def test_the_country_comes_first(pi):
    pi.country, pi.radio_on = None, False
    assert status(pi.power_up()).radio == "off"
    with pytest.raises(BadInput, match="country first"):
        join(pi)
    ask(pi, "country", country="NZ")
    assert (status(pi).country, status(pi).radio) == ("NZ", "on")


def test_a_box_with_a_country_switches_its_radio_on_at_the_start(pi):
    pi.radio_on = False
    assert status(pi.power_up()).radio == "on"
    assert ("iw", "reg", "set", "GB") in pi.commands


def lose_the_router(pi):
    join(pi)
    pi.connect(str(HOTSPOT))


def is_back_home(pi, after=20):
    pi.now += after
    pi.helper.look_for_a_way_back()
    return pi.on_air[0] == "Home"


def test_a_hotspot_that_came_on_by_itself_gives_way_once_nobody_is_on_it(pi):
    lose_the_router(pi)
    pi.clients = 1
    assert not is_back_home(pi)
    pi.clients = 0
    assert is_back_home(pi)


def test_a_hotspot_that_the_gm_chose_stays(pi):
    join(pi)
    ask(pi, "use_hotspot")
    assert not is_back_home(pi, after=3600)


def test_the_hotspot_is_not_dropped_for_a_network_that_is_away_nor_often_for_one_that_fails(pi):
    def tries():
        return sum("up" in command and str(id_of("Home")) in command for command in pi.commands)

    lose_the_router(pi)
    pi.in_reach, pi.commands = {}, []
    assert (is_back_home(pi, after=3600), tries()) == (False, 0)
    pi.in_reach = {"Home": "a new password"}
    assert ([is_back_home(pi) for _ in range(10)], tries()) == ([False] * 10, 1)


def test_a_radio_that_cannot_scan_as_a_hotspot_tries_now_and_then(pi):
    lose_the_router(pi)
    pi.can_scan = False
    assert not is_back_home(pi)
    assert is_back_home(pi, after=300)


def test_the_hotspot_knows_the_networks_in_reach_and_does_not_scan_again_under_its_clients(pi):
    pi.in_reach, pi.clients = {"Café \\ 2": "", "Home": ""}, 1
    assert status(pi).nearby == status(pi).nearby == ["Café \\ 2", "Home"]
    assert sum("scan" in command for command in pi.commands) == 1


def test_only_a_clone_makes_new_ssh_keys(pi):
    key = pi.root / "etc/ssh/ssh_host_ed25519_key"
    first = key.read_text()
    pi.power_up()
    assert key.read_text() == first
    pi.power_up(board="two")
    assert key.read_text() != first


def test_the_boot_file_holds_the_buzzer_quiet_and_keeps_the_rest(pi):
    config = pi.root / "boot/firmware/config.txt"
    before = config.read_text()
    ask(pi, "quiet_buzzer", pin=18, high=False)
    ask(pi, "quiet_buzzer", pin=12, high=True)
    assert re.findall(r"\[all\]\n(gpio=.*)", config.read_text()) == ["gpio=12=op,dh"]
    ask(pi, "quiet_buzzer", pin=None, high=False)
    assert config.read_text() == before


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"do": "rename", "name": "-x"}, "letters and digits"),
        ({"do": "rename", "name": "attic\n"}, "letters and digits"),
        ({"do": "rename", "name": "my box"}, "letters and digits"),
        ({"do": "rename"}, "name is missing"),
        ({"do": "country", "country": "GB/;"}, "from the list"),
        ({"do": "join", "ssid": "a\n[ipv4]"}, "one line"),
        ({"do": "join", "ssid": "é" * 17}, "fewer with accents"),
        ({"do": "join", "ssid": "a", "password": "short"}, "8 to 63"),
        ({"do": "forget", "network": "../x"}, "not something"),
        ({"do": "run", "command": "true"}, "not something"),
        ([], "not something"),
    ],
)
def test_a_bad_request_gets_one_sentence(asked, cause):
    with pytest.raises(BadInput, match=cause):
        parse_request(json.dumps(asked).encode())


def test_the_socket_carries_answers_and_the_helper_checks_for_itself(pi):
    unchecked = type(parse_request(b'{"do": "rename", "name": "a"}')).model_construct(name="$(x)")
    with pi.open_socket() as helper:
        assert helper.ask(Report()).status.hotspot_in_use
        with pytest.raises(BadInput, match="letters and digits"):
            helper.ask(unchecked)


def test_a_helper_that_is_gone_gets_one_sentence(tmp_path):
    with pytest.raises(BadInput, match="does not answer"):
        HelperSocket(tmp_path / "none").ask(Report())


def test_a_command_that_fails_gives_its_error_and_not_its_warning():
    with pytest.raises(CommandFailed, match=r"failed: No radio\.$"):
        run(sys.executable, "-c", "raise SystemExit('Warning: no password\\nError: No radio.\\nHint: more')")
