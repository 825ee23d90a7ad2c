#!/usr/bin/env bash
# Installs, upgrades or removes Table Companion on Raspberry Pi OS. docs/builder/pi.md tells the rest.
set -euo pipefail
umask 022

USAGE="Usage: sudo systemd/install.sh [--uninstall]"

NAME=table-companion
CLONE=$(dirname "$(dirname "$(realpath "$0")")")
APP=/opt/$NAME
DATA=/var/lib/$NAME
DATA_BEFORE=$DATA.before-upgrade
UNITS=("$NAME-screen.service" "$NAME.service" "$NAME-steward.service" "$NAME-steward.socket")
SETTINGS=(
    "/etc/udev/rules.d/90-$NAME.rules"
    "/etc/NetworkManager/conf.d/$NAME.conf"
    "/etc/NetworkManager/dnsmasq-shared.d/$NAME.conf"
)
WIFI_FIRMWARE=cyfmac43455-sdio.bin
BOOT_CONFIG=/boot/firmware/config.txt
CLOUD_CONFIG=/etc/cloud/cloud.cfg.d/99-$NAME.cfg
PACKAGES=(
    python3-picamera2 python3-gpiozero python3-lgpio python3-venv
    network-manager dnsmasq-base iw raspi-config tzdata # the hotspot and the Wi-Fi country
    avahi-daemon libnss-myhostname                      # the .local name
    alsa-utils                                          # the speaker
    cage xwayland chromium libpam-systemd kbd fonts-dejavu-core  # the display on HDMI; cage hangs without xwayland
)

old= # the release that was in use
new=
switching=

say() { printf '\n== %s\n' "$*"; }

refuse() {
    echo "$*" >&2
    exit 1
}

check_the_computer() {
    grep -qs '^Raspberry Pi' /proc/device-tree/model ||
        refuse "This installer is for a Raspberry Pi. On any other computer, use: make run"
    [ "$(id -u)" = 0 ] || refuse "The installer needs root: run it with sudo."
    [ "$(dpkg --print-architecture)" = arm64 ] ||
        refuse "Table Companion needs the 64-bit Raspberry Pi OS, and this one is 32-bit."
    grep -Eq '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release ||
        refuse "Table Companion needs Raspberry Pi OS Bookworm or Trixie."
    exec 9>"/run/$NAME-install.lock"
    flock --nonblock 9 || refuse "The installer is already running."
}

install_packages() {
    say "Installing system packages"
    apt-get update -qq
    # With no upgrades, so that nothing shifts under a version that is running.
    DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends --no-upgrade "${PACKAGES[@]}"
    dpkg --compare-versions "$(dpkg-query --show --showformat '${Version}' python3-picamera2)" ge 0.3.20 ||
        refuse "This picamera2 cannot recover from a hung camera: run sudo apt full-upgrade first."
    id "$NAME" &>/dev/null ||
        useradd --system --user-group --groups video,gpio --home-dir "$DATA" --shell /usr/sbin/nologin "$NAME"
    id "$NAME-screen" &>/dev/null ||
        useradd --system --user-group --groups video,audio --home-dir /nonexistent --shell /usr/sbin/nologin "$NAME-screen"
}

# Each release has a folder of its own, so the old one is untouched until the new one has proved itself.
build_release() {
    say "Building Table Companion; on a Pi this takes some minutes"
    mkdir -p "$APP/releases"
    new=$(mktemp --directory "$APP/releases/$(date +%F)-XXXX")
    chmod 755 "$new"
    /usr/bin/python3 -m venv --system-site-packages "$new"
    # apt's picamera2 is built for the system's numpy, and OpenCV from 4.12 would replace that.
    /usr/bin/python3 -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$new/constraints.txt"
    echo 'opencv-python-headless<4.12' >>"$new/constraints.txt"
    "$new/bin/pip" install --quiet --disable-pip-version-check --no-cache-dir \
        --constraint "$new/constraints.txt" --only-binary opencv-python-headless "${CLONE}[hall,voice]"
    install -D --mode 644 --target-directory "$new/systemd" "${UNITS[@]/#/$CLONE/systemd/}"
    install --target-directory "$new/systemd" "$CLONE"/systemd/{companion,screen,install.sh}
    as_the_box "$new/bin/python" -c 'import cv2, picamera2, lgpio, companion.cli.serve'
}

as_the_box() {
    systemd-run --quiet --wait --pipe --collect --uid "$NAME" --property PrivateTmp=yes \
        --working-directory /tmp "$@" </dev/null
}

stop() {
    for unit in "${UNITS[@]}"; do
        [ ! -e "/etc/systemd/system/$unit" ] || systemctl stop --quiet "$unit"
    done
}

start() {
    local release=$1
    sync # a power cut must not leave the link pointing at half a release
    ln --symbolic --force --no-dereference "$release" "$APP/current"
    rm -f "${UNITS[@]/#//etc/systemd/system/}"
    install --mode 644 --target-directory /etc/systemd/system "$release/systemd/$NAME"*
    install "$release/systemd/companion" /usr/local/bin/companion
    systemctl daemon-reload
    systemctl enable --quiet --now "$NAME-steward.socket" "$NAME.service"
}

switch_to_the_new_release() {
    say "Starting it"
    switching=stopping
    stop
    # A new version may change the data's format, and the old one would then refuse it.
    rm -rf "$DATA_BEFORE"
    [ ! -d "$DATA" ] || cp --archive "$DATA" "$DATA_BEFORE"
    switching=starting
    start "$new"
    "$new/bin/python" -c 'from urllib.request import ProxyHandler, build_opener
for page in "api/health", "table": build_opener(ProxyHandler({})).open("http://127.0.0.1/" + page, timeout=30)'
    /usr/local/bin/companion box address >/dev/null
    switching=
}

go_back() {
    set +e
    trap '' HUP INT PIPE TERM
    if [ "$switching" = starting ]; then
        journalctl --no-pager --lines 20 --output cat "${UNITS[@]/#/--unit=}" >&2
        stop
        if [ -d "$DATA_BEFORE" ]; then
            rm -rf "$DATA.failed-upgrade"
            mv "$DATA" "$DATA.failed-upgrade" && mv "$DATA_BEFORE" "$DATA"
        fi
    fi
    if [ -n "$switching" ]; then
        rm -rf "$DATA_BEFORE"
        if [ -n "$old" ]; then start "$old"; else remove_the_program; fi
    fi
    rm -rf "$new"
    if [ -z "$old" ]; then
        refuse "Table Companion was not installed: the reason is above. This Pi is $(hostname).local."
    elif systemctl is-active --quiet "$NAME.service"; then
        refuse "The upgrade failed: the reason is above. The old version is running, with all its data."
    else
        refuse "The upgrade failed: the reason is above. The old version is in place, but is not running."
    fi
}

finish() {
    local file minimal
    find "$APP/releases" -mindepth 1 -maxdepth 1 ! -path "$new" -exec rm -rf {} +
    rm -rf "$DATA_BEFORE"
    for file in "${SETTINGS[@]}"; do install -D --mode 644 "$CLONE/systemd$file" "$file"; done
    nmcli general reload conf || true
    # The usual firmware lets about 7 devices onto a hotspot, and this one 19, from the next start.
    if minimal=$(update-alternatives --list "$WIFI_FIRMWARE" 2>/dev/null | grep minimal); then
        update-alternatives --quiet --set "$WIFI_FIRMWARE" "$minimal"
    fi
    # On Trixie, cloud-init would put the old name back at every boot.
    [ ! -d "${CLOUD_CONFIG%/*}" ] || echo "preserve_hostname: true" >"$CLOUD_CONFIG"
    sync
}

fetch_a_voice() {
    ! compgen -G "$DATA/voices/*.onnx" >/dev/null || return 0
    say "Fetching the narrator's voice"
    /usr/local/bin/companion voice install ||
        echo "Until you run \"sudo companion voice install\", the tablet's own voice narrates."
}

remove_the_program() {
    stop
    systemctl disable --quiet "$NAME.service" "$NAME-steward.socket" 2>/dev/null || true
    rm -rf "${UNITS[@]/#//etc/systemd/system/}" /usr/local/bin/companion "$APP" "/run/$NAME"
    rm -f "/boot/firmware/$NAME.txt" "$CLOUD_CONFIG" "${SETTINGS[@]}"
    sed --in-place "/^# $NAME begins/,/^# $NAME ends/d" "$BOOT_CONFIG"
    update-alternatives --quiet --auto "$WIFI_FIRMWARE" 2>/dev/null || true
    sync
    systemctl daemon-reload
    # Last, since this very terminal may be on the hotspot.
    nmcli connection delete id "Table Companion hotspot" &>/dev/null || true
}

uninstall() {
    remove_the_program
    echo "Table Companion is removed. Its games, decks and settings are still in $DATA."
}

install_or_upgrade() {
    [ -f "$CLONE/pyproject.toml" ] || refuse "To install or upgrade, run the installer in a clone of the project."
    old=$(readlink "$APP/current" || true)
    trap go_back EXIT
    install_packages
    build_release
    switch_to_the_new_release
    trap - EXIT
    finish
    fetch_a_voice
    echo
    /usr/local/bin/companion box address
}

case "$*" in
"")
    check_the_computer
    install_or_upgrade
    ;;
--uninstall)
    check_the_computer
    uninstall
    ;;
--help | -h) echo "$USAGE" ;;
*) refuse "$USAGE" ;;
esac
