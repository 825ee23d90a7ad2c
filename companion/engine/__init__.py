"""The running table: one queue of commands, its clocks and lantern, and the snapshots that come out."""
