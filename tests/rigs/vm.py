"""The installed box on a booted system, with radios, a camera, pins, a screen and sound: `make test-vm`.

The tests follow each other on one box, as they would in its life. SCREENSHOTS keeps what its screen showed.
"""

import json
import os
import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.rigs.pi_root import INSTALL, eventually
from tests.rigs.sd_card import BEACON, BUTTON, BUZZER, LANTERN, TABLE_BUTTON, make_card
from tests.rigs.virtual_pi import HOTSPOT, VirtualPi

PLAYERS = ["Ana", "Bo", "Cy"]
POWER_CUTS = int(os.environ.get("POWER_CUTS", 20))


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vm")
    make_card(folder)
    pi = VirtualPi(folder)
    try:
        pi.start()
        yield pi
    finally:
        pi.pull_the_plug()
        (folder / "card.img").unlink()


def press(pi, pin, seconds=1.0):
    pi.pins.drive(pin, False)
    time.sleep(seconds)
    pi.pins.drive(pin, True)


def codes_on_the_screen(pi, name):
    picture = pi.screenshot()
    if folder := os.environ.get("SCREENSHOTS"):
        picture.save(Path(folder) / f"vm-{name}.png")
    return sorted(filter(None, cv2.QRCodeDetectorAruco().detectAndDecodeMulti(np.array(picture))[1]))


def loudness_since(pi, start):
    return np.abs(np.frombuffer(pi.sound()[start:], "<i2").astype(int)).max(initial=0)


def test_setting_the_country_switches_the_radio_on_and_the_hotspot_with_it(pi):
    assert "The radio is off" in eventually(lambda: (page := pi.get("/box")).count("The radio") and page)
    assert pi.post("/box", do="country", country="NZ") == {"go": "/box"}
    eventually(lambda: pi.network == HOTSPOT)
    assert "country NZ" in pi.sh("iw reg get")
    eventually(lambda: "The radio is on" in pi.get("/box"))


def test_a_screen_that_is_plugged_in_shows_how_to_join(pi):
    assert pi.sh("systemctl is-active table-companion-screen || true") == "inactive"
    pi.sh(
        "echo on >/sys/class/drm/card0-Virtual-1/status;"
        "echo 'change 00000000-0000-0000-0000-000000000000' >/sys/class/drm/card0/uevent"
    )
    wifi, pairing = eventually(lambda: len(codes := codes_on_the_screen(pi, "joining")) == 2 and codes, 900)
    assert wifi == f"WIFI:T:WPA;S:{pi.name};P:{pi.password};;"
    origin, _, pi.first_code = pairing.partition("/#code=")
    assert origin == "http://10.42.0.1"
    assert pi.first_code != pi.code


def test_a_tablet_joins_finds_the_box_by_name_pairs_and_is_asked_about_the_parts(pi):
    pi.join_the_hotspot("tablet")
    assert eventually(lambda: pi.sh('ip netns exec tablet ask-mdns "$1"', pi.name)) == "10.42.0.1"
    reply = pi.curl("tablet", "--json", json.dumps({"code": pi.first_code}), f"http://{pi.name}.local/pair")
    assert json.loads(reply) == {"go": "/parts"}
    assert "What did you build?" in pi.curl("tablet", f"http://{pi.name}.local/parts")


def test_the_screen_then_shows_the_display_with_sound(pi):
    eventually(lambda: codes_on_the_screen(pi, "display") == ["http://10.42.0.1/table"], 600)
    pi.do("seat", players=PLAYERS)
    start = len(pi.sound())
    for card in "2H", "3H":
        pi.do("grant", **{"as": "curse"}, card=card)
        time.sleep(20)
    eventually(lambda: loudness_since(pi, start) > 100)
    codes_on_the_screen(pi, "seated")
    # It would slow all that follows.
    assert pi.sh("systemctl stop table-companion-screen; sleep 15; pgrep -c cage || true") == "0"


def test_each_part_is_tried_on_its_pin_and_saved(pi):
    for part, pin, flashes in ("beacon", BEACON, 3), ("buzzer", BUZZER, 3), ("lantern", LANTERN, 1):
        pi.pins.changes.clear()
        assert pi.post(f"/parts/{part}/try", pin=pin)["verdict"] == "note"
        eventually(lambda: pi.pins.levels(pin).count(True) == flashes, 10)  # noqa: B023
        assert "go" in pi.post(f"/parts/{part}", pin=pin)
    for part, pin in ("button", BUTTON), ("table_button", TABLE_BUTTON):
        with ThreadPoolExecutor() as gm:
            trying = gm.submit(pi.post, f"/parts/{part}/try", pin=pin)
            time.sleep(3)
            press(pi, pin)
        assert trying.result()["verdict"] == "ok"
        assert "go" in pi.post(f"/parts/{part}", pin=pin)
    start = len(pi.sound())
    assert pi.post("/parts/speaker/try", card="vc4hdmi0")["verdict"] == "note"
    assert loudness_since(pi, start) > 100
    assert pi.post("/parts/speaker?onward", fitted=False) == {"go": "/parts"}
    assert "first_start" not in pi.sh("cat /var/lib/table-companion/settings.toml")


def test_the_tablet_plays_a_game_and_the_pins_keep_the_secret(pi):
    def tap(do, **fields):
        url = f"http://{pi.name}.local/api/commands"
        return json.loads(pi.curl("tablet", "--json", json.dumps({"do": do, **fields}), url))

    tap("seat", players=PLAYERS)
    tap("start", game="assassin", role="AS", deal={"Ana": "2H", "Bo": "AS", "Cy": "3H"})
    eventually(lambda: pi.pins.levels(BEACON)[-1])
    press(pi, TABLE_BUTTON)
    eventually(lambda: not pi.view["clock"]["running"] and not pi.pins.levels(BEACON)[-1])
    tap("lantern")
    tap("lantern_pass")
    for player in PLAYERS:
        eventually(lambda: pi.view["lantern"]["player"] == player)  # noqa: B023
        time.sleep(2)
        pi.pins.changes.clear()
        press(pi, BUTTON, seconds=4)
        eventually(lambda: True in pi.pins.levels(BUZZER))
        assert pi.pins.levels(LANTERN) == [True, False] * 4
    assert tap("accuse", player="Ana", target="Bo")["game"]["result"] == "passed"
    eventually(lambda: pi.pins.levels(BUZZER).count(True) >= 1 + 5 + 3)


def test_after_a_death_the_pins_are_off_and_a_held_button_pairs_nobody(pi):
    pi.do("seat", players=PLAYERS)
    pi.do("start", game="assassin", role="AS", deal={"Ana": "2H", "Bo": "AS", "Cy": "3H"})
    eventually(lambda: pi.pins.levels(BEACON)[-1])
    pi.pins.drive(BUTTON, False)
    pi.sh("systemctl kill --signal KILL table-companion; sleep 5")
    eventually(lambda: not pi.pins.levels(BEACON)[-1])
    pi.await_the_table()
    pi.pins.drive(BUTTON, True)
    time.sleep(2)
    assert "error" in pi.post("/pair/button")
    pi.do("void")


def test_a_phone_is_led_to_the_box_and_then_told_that_all_is_well(pi):
    pi.join_the_hotspot("phone")
    probe = ("-w", "%{http_code} %{redirect_url}", "-o", "/dev/null", "http://probe.test/generate_204")
    assert pi.curl("phone", *probe) == "302 http://10.42.0.1/welcome"
    pi.curl("phone", "--json", "{}", "http://10.42.0.1/welcome")
    assert pi.curl("phone", *probe) == "204"


def test_guests_reach_neither_the_wired_network_nor_each_other(pi):
    def reaches(device, address):
        return (
            pi.sh('$1 busybox ping -c 2 -W 3 "$2" >/dev/null 2>&1 && echo yes || true', device, address)
            == "yes"
        )

    tablet = pi.sh("ip -n tablet -4 -brief address show air").split()[2].partition("/")[0]
    assert reaches("env", tablet)
    assert reaches("env", "192.0.2.2")
    assert reaches("ip netns exec phone", "10.42.0.1")
    assert not reaches("ip netns exec phone", "192.0.2.2")
    assert not reaches("ip netns exec phone", tablet)
    pi.sh('ip -n phone route add "$1" via 10.42.0.1', tablet)
    assert not reaches("ip netns exec phone", tablet)


def test_the_hotspot_lists_the_networks_in_reach(pi):
    pi.sh("router on; join phone; join tablet")
    eventually(lambda: '<option value="Home">' in pi.get("/box"), 400)
    assert pi.network == HOTSPOT


def test_a_wrong_password_gives_the_error_and_the_hotspot_comes_back(pi):
    assert pi.post("/box", do="join", ssid="Home", password="open barley") == {"go": "/box"}
    page = eventually(lambda: "could not use Home" in (page := pi.get("/box")) and page, 300)
    assert "Secrets were required" in page
    assert "Warning" not in page
    eventually(lambda: pi.network == HOTSPOT)
    eventually(lambda: "Home" not in pi.sh("nmcli connection"))


def test_a_network_from_imager_is_used_without_power_saving(pi):
    pi.sh(
        "nmcli connection add type wifi con-name preconfigured ssid Home "
        "wifi-sec.key-mgmt wpa-psk wifi-sec.psk 'open sesame'"
    )
    eventually(lambda: pi.network == "preconfigured", 300)
    assert pi.sh("iw dev wlan0 get power_save") == "Power save: off"


def test_without_its_router_it_is_a_hotspot_and_goes_back_only_when_nobody_is_on_it(pi):
    pi.sh("router off")
    eventually(lambda: pi.network == HOTSPOT, 400)
    pi.join_the_hotspot("tablet")
    assert f"<strong>{pi.name}</strong>" in pi.curl("tablet", "http://10.42.0.1/table")
    pi.sh("router on")
    time.sleep(70)
    assert pi.network == HOTSPOT
    pi.sh("join tablet")
    eventually(lambda: pi.network == "preconfigured", 400)


def test_a_late_webcam_is_found_gives_whole_frames_rests_and_is_found_again(pi):
    def is_well():
        return json.loads(pi.get("/api/health"))["camera"]["ok"]

    def is_streaming():
        return (
            pi.sh("ls -l /proc/$(systemctl show -P MainPID table-companion)/fd | grep -c /dev/video || true")
            != "0"
        )

    assert not is_well()
    pi.sh("modprobe vivid")
    eventually(is_well)
    picture = eventually(lambda: pi.fetch("/camera/whole.jpg"))
    assert min(cv2.imdecode(np.frombuffer(picture, np.uint8), 1).shape[:2]) > 200
    assert is_streaming()
    eventually(lambda: not is_streaming())
    pi.sh("modprobe -r vivid")
    eventually(lambda: not is_well())
    pi.sh("modprobe vivid vid_cap_nr=7")
    eventually(is_well)
    assert "USB camera 7" in pi.get("/api/health")
    pi.sh("sleep 15; modprobe -r vivid")


def test_the_report_names_nobody(pi):
    pi.do("seat", players=PLAYERS)
    report = pi.sh("cd /root; companion doctor --report - ")
    assert all(fact in report for fact in ("Raspberry Pi 4", "vc4hdmi0", '"radio":"on"'))
    assert not any(secret in report for secret in (pi.name, pi.code, pi.password, "Home", "Ana", "/var"))


def test_a_buzzer_that_sounds_on_a_low_pin_is_never_left_low(pi):
    pi.shut_down()
    pi.start(high=(BUTTON, TABLE_BUTTON, BUZZER))
    eventually(lambda: f"gpio={BUZZER}=op,dh" in pi.sh("cat /boot/firmware/config.txt"))
    assert pi.pins.is_output(BUZZER)
    assert pi.pins.levels(BUZZER)[-1]
    pi.sh("systemctl kill --signal KILL table-companion; sleep 5")
    pi.await_the_table()
    assert pi.pins.levels(BUZZER)[-1]


def test_the_radio_has_its_country_at_every_start(pi):
    eventually(lambda: "country NZ" in pi.sh("iw reg get") and pi.network == HOTSPOT)


def test_a_clone_makes_its_own_name_password_code_and_ssh_keys_and_the_button_pairs(pi):
    def identity():
        return {pi.name, pi.password, pi.code, *pi.sh("cat /etc/ssh/ssh_host_*_key.pub").splitlines()}

    before = identity()
    pi.shut_down()
    pi.serial = "1000000000000002"
    pi.start(high=[BUTTON])
    eventually(lambda: pi.pins.levels(BUZZER).count(True) == 3)
    pi.pins.drive(TABLE_BUTTON, True)
    eventually(lambda: pi.post("/pair/button") == {"go": "/"})
    after = eventually(lambda: not (now := identity()) & before and len(now) == len(before) and now, 400)
    eventually(
        lambda: any(pi.sh("ssh-keyscan -T 60 -t ed25519 127.0.0.1").split()[-1] in key for key in after)
    )
    eventually(
        lambda: all(part in pi.sh("cat /boot/firmware/*.txt") for part in (pi.name, pi.password, pi.code))
    )
    assert list(pi.view["players"]) == PLAYERS


def test_power_cuts_in_play_lose_no_confirmed_move(pi):
    """The move that is in flight may be kept or not."""
    chance = random.Random(13)
    for cut in range(POWER_CUTS):
        pi.do("seat", players=PLAYERS)
        pi.do("start", game="infected", role="QS", deal=(hands := {"Ana": "2H", "Bo": "QS", "Cy": "3H"}))
        view, confirmed = pi.view, 0
        plug = threading.Timer(chance.uniform(1, 4), pi.process.kill)
        plug.start()
        with suppress(OSError, HTTPException):
            while True:
                target = PLAYERS[PLAYERS.index(asker := view["game"]["asker"]) - 1]
                view = pi.do("ask", target=target, card="3H" if hands[target] == "2H" else "2H", answer=False)
                hands[asker], hands[target] = hands[target], hands[asker]
                confirmed += 1
        plug.join()
        pi.pull_the_plug()
        pi.start()
        assert confirmed > 0
        assert len(pi.view["game"]["questions"]) - confirmed in (0, 1), cut
        assert json.loads(pi.get("/api/health"))["storage"]["ok"]


def test_the_installer_upgrades_it_in_place(pi):
    before = pi.name, pi.code, pi.view["players"]
    assert re.search(f"Code +{pi.code}", pi.sh(INSTALL, seconds=3600))
    pi.await_the_table()
    assert (pi.name, pi.code, pi.view["players"]) == before
