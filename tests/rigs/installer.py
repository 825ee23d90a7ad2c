"""Installing, upgrading and removing, for real, in a container of each Debian: `make test-installer`.

The tests of one system follow each other on the same box, as they would in its life.
"""

import json
import re
import subprocess

import pytest

from tests.rigs.pi_root import INSTALL, clone_the_project, eventually, fresh_pi, image, write
from tests.rigs.roots import PYTHONS

UNIT = "table-companion.service"
FIRMWARE = "/etc/alternatives/cyfmac43455-sdio.bin"
ODD_NAME, ODD_PASSWORD = " 1;2; $(reboot) Café\\n#", " p\\ss;'\"$x [ipv4] "


@pytest.fixture(scope="module", params=PYTHONS)
def pi(request, tmp_path_factory):
    with fresh_pi(image(request.param), tmp_path_factory.mktemp(request.param)) as pi:
        clone_the_project(pi.root)
        pi.printed = pi.sh(f"umask 077; {INSTALL}")
        yield pi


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


def test_the_table_is_confined_and_only_it_can_reach_the_root_helper(pi):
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
    assert "type prohibit" in hotspot(pi, "ipv4.routing-rules")
    assert read == ["yes", "-999", "ap", "bg", "wpa-psk", "rsn", "ccmp", "1", "shared", "10.42.0.1/24"]


def test_networkmanager_reads_an_odd_name_and_password_letter_for_letter(pi):
    script = """/opt/table-companion/current/bin/python -c 'import sys, pathlib
from hardware.system import commands, profiles, wifi
system, network = wifi.Wifi(pathlib.Path("/"), commands.run), profiles.id_of(sys.argv[1])
system.begin_trial(network, profiles.network_profile(*sys.argv[1:]))
system.keep(network, profiles.network_profile(*sys.argv[1:]))
system.end_trial()
[found] = [one for one in system.networks() if one.id == network]
psk = commands.run(*"nmcli -s -e no -g 802-11-wireless-security.psk connection show".split(), str(network))
print(network, [found.ssid, psk] == sys.argv[1:])' "$@" """
    network, same = pi.sh(f"export LC_ALL=C.UTF-8; {script}", ODD_NAME, ODD_PASSWORD).split()
    assert same == "True"
    assert post(pi, "/box", do="forget", network=network) == {"go": "/box"}
    assert network not in pi.sh("nmcli connection")


def test_the_page_sets_the_name(pi):
    assert post(pi, "/box", do="rename", name="Raven") == {"go": "/box"}
    assert (pi.sh("hostname"), hotspot(pi, "802-11-wireless.ssid")) == ("raven", "raven")
    eventually(lambda: "[raven.local]" in pi.sh("systemctl status avahi-daemon"))


@pytest.mark.parametrize(("signal", "result"), [("KILL", "signal"), ("STOP", "watchdog")])
def test_after_a_death_or_a_hang_the_table_returns(pi, signal, result):
    before = unit(pi, "MainPID")
    pi.sh(f"kill -{signal} {before}")
    await_a_new_start(pi, before)
    assert f"Failed with result '{result}'" in pi.sh(f"journalctl -u {UNIT}")
    assert players(pi) == ["Ana", "Bo", "Cy"]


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
    project = clone_the_project(pi.root) / "pyproject.toml"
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
    write(clone_the_project(pi.root) / "pyproject.toml", "[project")
    failed_install(pi)
    assert unit(pi, "MainPID") == before


def test_an_upgrade_that_spoils_the_data_and_dies_is_taken_back(pi):
    vandal = """
@click.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def serve():
    Path("/var/lib/table-companion/journal.sqlite").write_text("spoilt")
    raise SystemExit(1)
"""
    serve = clone_the_project(pi.root) / "companion/cli/serve.py"
    write(serve, serve.read_text() + vandal)
    failed_install(pi)


def test_uninstalling_leaves_the_data_and_installing_again_finds_it(pi):
    before = identity(pi)
    assert pi.sh(f"readlink {FIRMWARE}").endswith("minimal.bin")
    pi.sh("/opt/table-companion/current/systemd/install.sh --uninstall")
    assert pi.sh(f"readlink {FIRMWARE}").endswith("standard.bin")
    assert (
        pi.sh("find /etc/udev /etc/systemd /etc/NetworkManager /opt /usr/local /boot -name '*companion*'")
        == ""
    )
    assert pi.sh("find /proc -maxdepth 1 -user table-companion") == ""
    assert (
        pi.root / "boot/firmware/config.txt"
    ).read_text() == "camera_auto_detect=1\n\n[cm5]\ndtoverlay=dwc2\n"
    clone_the_project(pi.root)
    pi.sh(INSTALL)
    assert (players(pi), identity(pi)) == (["Ana", "Bo", "Cy"], before)
