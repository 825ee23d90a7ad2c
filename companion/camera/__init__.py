"""The capture loop, camera set-up, and turning what lies in the tray into a command."""
