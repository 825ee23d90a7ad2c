"""The installer and the units, run for real under systemd: `make test-installer`.

The tests of one system follow each other on the same box, as they would in its life.
"""

import json
import re
import shutil
import subprocess

import pytest

from tests.rigs.pi_root import eventually, fresh_pi, write
from tests.rigs.roots import CHECKOUT, PYTHONS, run

INSTALL = "/root/my\\ clone/systemd/install.sh"
UNIT = "table-companion.service"
ODD_NAME, ODD_PASSWORD = " 1;2; $(reboot) Café\\n#", " p\\ss;'\"$x [ipv4] "


@pytest.fixture(scope="module", params=PYTHONS)
def pi(request, tmp_path_factory):
    with fresh_pi(request.param, tmp_path_factory.mktemp(request.param)) as pi:
        run("git", "clone", "--quiet", "--depth=1", CHECKOUT.as_uri(), pi.root / "srv/project")
        clone(pi)
        pi.sh("chmod 700 /root")
        pi.printed = pi.sh(f"umask 077; {INSTALL}")
        yield pi


def clone(pi):
    """Of the last commit, with whatever has since changed in systemd/."""
    folder = pi.root / "root/my clone"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(pi.root / "srv/project", folder)
    shutil.copytree(CHECKOUT / "systemd", folder / "systemd", dirs_exist_ok=True)
    return folder


def code_of(pi):
    return json.loads((pi.root / "var/lib/table-companion/pairing.json").read_text())["code"]


def get(pi, path):
    return pi.sh('curl -sSf -H "Authorization: Bearer $1" "http://127.0.0.1$2"', code_of(pi), path)


def post(pi, path, **fields):
    script = 'curl -sS -H "Authorization: Bearer $1" --json "$3" "http://127.0.0.1$2"'
    return json.loads(pi.sh(script, code_of(pi), path, json.dumps(fields)))


def players(pi):
    return list(json.loads(get(pi, "/api/table"))["players"])


def unit(pi, field):
    return pi.sh(f"systemctl show --value --property {field} {UNIT}")


def hotspot(pi, field):
    return pi.sh(f"nmcli --show-secrets --get-values {field} connection show 'Table Companion hotspot'")


def identity(pi):
    return pi.sh("hostname"), hotspot(pi, "802-11-wireless-security.psk"), code_of(pi)


def await_a_new_start(pi, after):
    eventually(lambda: unit(pi, "MainPID") not in (after, "0") and unit(pi, "ActiveState") == "active")


def test_it_installs_and_prints_an_address_and_a_code_that_work(pi):
    name, password, code = identity(pi)
    assert re.fullmatch("table-[a-z0-9]{4}", name)
    assert all(part in pi.printed for part in (f"http://{name}.local", password, f"Code     {code}"))
    assert "error" not in post(pi, "/api/commands", do="seat", players=["Ana", "Bo", "Cy"])
    assert json.loads(get(pi, "/api/health"))["pins"] == {"kind": "gpio", "ok": True}
    eventually(lambda: f"[{name}.local]" in pi.sh("systemctl status avahi-daemon"))
    assert code in (pi.root / "boot/firmware/table-companion.txt").read_text()


def test_it_keeps_the_systems_numpy(pi):
    found = pi.sh(
        "/opt/table-companion/current/bin/python -c 'import cv2, numpy; print(numpy, cv2.__version__)'"
    )
    assert "/usr/lib/python3/dist-packages/numpy" in found
    assert found.endswith(" 4.11.0")


def test_the_table_is_confined_and_only_it_can_reach_the_steward(pi):
    status = pi.sh(f"cat /proc/{unit(pi, 'MainPID')}/status")
    assert re.search(r"CapBnd:\s+0+400\n", status)  # only for port 80
    assert re.search(r"Uid:\s+[1-9]", status)
    assert re.search(r"Seccomp:\s+2", status)
    assert pi.sh("stat -c '%a %U %G' /run/table-companion-steward.sock") == "660 root table-companion"
    pi.sh("systemd-analyze security --threshold=45 table-companion table-companion-steward")


def test_networkmanager_reads_the_hotspot_as_it_is_meant(pi):
    fields = (
        "connection.autoconnect,connection.autoconnect-priority,802-11-wireless.mode,802-11-wireless.band"
    )
    fields += "".join(f",802-11-wireless-security.{one}" for one in ("key-mgmt", "proto", "pairwise", "pmf"))
    read = hotspot(pi, f"{fields},ipv4.method,ipv4.addresses").split()
    assert read == ["yes", "-999", "ap", "bg", "wpa-psk", "rsn", "ccmp", "1", "shared", "10.42.0.1/24"]


def test_networkmanager_reads_an_odd_name_and_password_letter_for_letter(pi):
    script = """/opt/table-companion/current/bin/python -c 'import sys, pathlib
from hardware.system import pi_os, profiles
system, network = pi_os.PiOs(pathlib.Path("/"), pi_os.run), profiles.id_of(sys.argv[1])
system.begin_trial(network, profiles.network_profile(*sys.argv[1:]))
system.keep(network, profiles.network_profile(*sys.argv[1:]))
system.end_trial()
[found] = [one for one in system.networks() if one.id == network]
psk = pi_os.run(*"nmcli -s -e no -g 802-11-wireless-security.psk connection show".split(), str(network))
print(network, [found.ssid, psk] == sys.argv[1:])' "$@" """
    network, same = pi.sh(f"export LC_ALL=C.UTF-8; {script}", ODD_NAME, ODD_PASSWORD).split()
    assert same == "True"
    assert post(pi, "/box", do="forget", network=network) == {"go": "/box"}
    assert network not in pi.sh("nmcli connection")


def test_the_page_sets_the_country_and_the_name(pi):
    assert post(pi, "/box", do="country", country="NZ") == {"go": "/box"}
    assert "Country: New Zealand" in get(pi, "/box")
    assert post(pi, "/box", do="rename", name="Raven") == {"go": "/box"}
    assert (pi.sh("hostname"), hotspot(pi, "802-11-wireless.ssid")) == ("raven", "raven")
    eventually(lambda: "[raven.local]" in pi.sh("systemctl status avahi-daemon"))


def test_a_join_that_fails_leaves_nothing_behind_and_turns_to_the_hotspot(pi):
    """There is no radio, so the hotspot fails in its turn."""
    assert post(pi, "/box", do="join", ssid="Venue", password="let me in") == {"go": "/box"}
    eventually(lambda: "could not use Venue" in get(pi, "/box"))
    eventually(lambda: "Venue" not in pi.sh("nmcli connection"))
    tried = 'op="connection-activate".*name="Table Companion hotspot"'
    eventually(lambda: re.search(tried, pi.sh("journalctl -u NetworkManager")))


@pytest.mark.parametrize(("signal", "result"), [("KILL", "signal"), ("STOP", "watchdog")])
def test_after_a_death_or_a_hang_the_table_returns(pi, signal, result):
    before = unit(pi, "MainPID")
    pi.sh(f"touch /srv/button; kill -{signal} {before}")
    await_a_new_start(pi, before)
    pi.sh("rm /srv/button; sleep 1")
    assert f"Failed with result '{result}'" in pi.sh(f"journalctl -u {UNIT}")
    assert players(pi) == ["Ana", "Bo", "Cy"]
    assert "error" in post(pi, "/pair/button")  # a restart is no power-up


def test_the_pins_are_off_before_the_next_start(pi):
    sound_the_buzzer = "runuser -u table-companion -- sh -c 'echo 1 >pin18'"
    pi.sh(f"cd /run/table-companion; {sound_the_buzzer}; kill -KILL {unit(pi, 'MainPID')}")
    eventually(lambda: unit(pi, "SubState") == "auto-restart")
    assert pi.sh(f"cat /run/table-companion/pin18; systemctl restart {UNIT}") == "0"


def test_a_hung_camera_restarts_the_table_only_when_the_encounter_is_over(pi):
    before = unit(pi, "MainPID")
    assert "error" not in post(pi, "/api/commands", do="start", game="infected", role="QS")
    pi.sh("touch /srv/camera-hangs; sleep 45")
    assert unit(pi, "MainPID") == before
    post(pi, "/api/commands", do="void")
    await_a_new_start(pi, before)
    assert "camera cannot be recovered" in pi.sh(f"rm /srv/camera-hangs; journalctl -u {UNIT}")


def test_an_upgrade_keeps_the_data_the_code_and_the_name(pi):
    before = identity(pi)
    project = clone(pi) / "pyproject.toml"
    write(project, re.sub('\nversion = ".*"', '\nversion = "99"', project.read_text()))
    pi.sh(INSTALL)
    assert json.loads(get(pi, "/api/health"))["version"] == "99"
    assert (players(pi), identity(pi)) == (["Ana", "Bo", "Cy"], before)
    assert len(pi.sh("ls /opt/table-companion/releases").split()) == 1
    assert (pi.root / "boot/firmware/config.txt").read_text().count("[all]\ngpio=18=op,dl") == 1


def failed_install(pi):
    with pytest.raises(subprocess.CalledProcessError) as raised:
        pi.sh(INSTALL)
    assert "The old version is running" in raised.value.stderr
    assert json.loads(get(pi, "/api/health"))["version"] == "99"
    assert players(pi) == ["Ana", "Bo", "Cy"]
    assert len(pi.sh("ls /opt/table-companion/releases").split()) == 1


def test_an_upgrade_that_cannot_be_built_never_stops_the_old_version(pi):
    before = unit(pi, "MainPID")
    write(clone(pi) / "pyproject.toml", "[project")
    failed_install(pi)
    assert unit(pi, "MainPID") == before


def test_an_upgrade_that_spoils_the_data_and_dies_is_taken_back(pi):
    vandal = """
@click.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def serve():
    Path("/var/lib/table-companion/journal.sqlite").write_text("spoilt")
    raise SystemExit(1)
"""
    serve = clone(pi) / "companion/cli/serve.py"
    write(serve, serve.read_text() + vandal)
    failed_install(pi)


def test_the_page_shuts_down_and_the_button_pairs_at_the_next_power_up(pi):
    before = identity(pi)
    assert "shutting down" in post(pi, "/box", do="shut_down")["note"]
    assert pi.machine.wait(90) == 0
    write(pi.root / "srv/button", "")
    pi.power_up(serial="1000000000000001")
    assert "Stopped. The game is saved." in pi.sh(f"journalctl -u {UNIT} --boot -1 | tail; rm /srv/button")
    eventually(lambda: post(pi, "/pair/button") == {"go": "/"})
    assert "error" in post(pi, "/pair/button")
    assert identity(pi) == before


def test_the_card_in_another_pi_makes_its_own_name_password_and_code(pi):
    before = identity(pi)
    pi.pull_the_plug()
    pi.power_up(serial="1000000000000002")
    eventually(lambda: not set(identity(pi)) & set(before))
    note = pi.root / "boot/firmware/table-companion.txt"
    eventually(lambda: all(part in note.read_text() for part in identity(pi)))
    assert players(pi) == ["Ana", "Bo", "Cy"]


def test_uninstalling_leaves_the_data_and_installing_again_finds_it(pi):
    before = identity(pi)
    pi.sh("/opt/table-companion/current/systemd/install.sh --uninstall")
    assert pi.sh("find /etc/systemd /etc/NetworkManager /opt /usr/local /boot -name '*companion*'") == ""
    assert pi.sh("find /proc -maxdepth 1 -user table-companion") == ""
    assert (
        pi.root / "boot/firmware/config.txt"
    ).read_text() == "camera_auto_detect=1\n\n[cm5]\ndtoverlay=dwc2\n"
    clone(pi)
    pi.sh(INSTALL)
    assert (players(pi), identity(pi)) == (["Ana", "Bo", "Cy"], before)
