"""The one kind of error that is meant for people."""


class BadInput(Exception):
    """Something that a person gave us cannot be used. The message is one sentence that names the cause."""
