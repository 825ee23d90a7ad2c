"""A player's phone at a whole box."""

from functools import cache

import numpy as np

from companion.vision.pictures import encode_jpeg
from tests.made_up_decks import in_two_rows, ordinary, photo


@cache
def photo_of(*cards):
    return encode_jpeg(np.ascontiguousarray(photo(in_two_rows(map(ordinary, cards), 1))))


class Phone:
    def __init__(self, app, token):
        self.client, self.token = app.test_client(), token
        self.headers = {"Authorization": f"Bearer {token}"}

    def get(self, path="/api/seat"):
        return self.client.get(path, headers=self.headers)

    def send(self, do, **fields):
        return self.client.post("/api/seat/commands", json={"do": do, **fields}, headers=self.headers)

    def photograph(self, *cards):
        return self.client.post("/api/seat/photo", data=photo_of(*cards), headers=self.headers)


def phones_for(host, *players):
    return [
        Phone(host.app, host.tablet.post("/api/seats", json={"player": one}).json["token"]) for one in players
    ]
