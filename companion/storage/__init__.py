"""The journal and all its SQL, the settings, and the safe zip reader."""
