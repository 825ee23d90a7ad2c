"""The two ways in which a command is turned down."""


class Malformed(Exception):
    """The command is not one that any game could accept. The message names the cause."""


class Refusal(Exception):
    """The command is against the rules just now.

    `key` names a sentence of the pack, under `refused`. Among the values, `player` is a seat and
    `card` a card's id: the table puts their names in.
    """

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values


def require(condition: object, key: str, **values: object) -> None:
    if not condition:
        raise Refusal(key, **values)
