#!/bin/sh
# Runs a command with mounts and a control group of its own, so that nothing stays mounted after it,
# and so that systemd-nspawn works on a computer that does not itself run systemd.
set -eu

group=$(findmnt --types cgroup2 --noheadings --first-only --output TARGET)/companion-rig-$$
mkdir -p "$group" /run/systemd/nspawn
trap 'find "$group" -depth -type d -delete' EXIT
# shellcheck disable=SC2016
unshare --mount sh -ec '
    echo $$ >"$0/cgroup.procs"
    mount -t tmpfs none /run/systemd/nspawn
    mount -t tmpfs none /sys/fs/cgroup
    mount -t cgroup2 none /sys/fs/cgroup
    exec "$@"' "$group" "$@"
