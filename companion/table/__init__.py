"""The running service: one writer, its journal, clocks, cues and views."""
