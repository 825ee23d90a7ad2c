"""The errors that are meant for people. Each message is one sentence that names the cause."""


class BadInput(Exception):
    """Something that a person gave us cannot be used."""


class Refused(Exception):
    """Something was asked that cannot be done just now. Only whoever asked is told why."""
