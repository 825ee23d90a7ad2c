"""A whole box in this process, and the GM's paired tablet."""

from companion.cli.bootstrap import create_app
from web.auth.pairing import Keys, Pairing


class Host:
    """A box and the GM's paired tablet."""

    def __init__(self, box):
        self.box = box
        self.app = create_app(box, Pairing(Keys(code="RAVEN7"), box.table.now))
        self.tablet = self.app.test_client()
        self.tablet.post("/pair", json={"code": "RAVEN7"})

    def send(self, do, **fields):
        fields = {name.removesuffix("_"): value for name, value in fields.items()}
        return self.tablet.post("/api/commands", json={"do": do, **fields})

    def do(self, do, **fields):
        reply = self.send(do, **fields)
        assert reply.status_code == 200, reply.json
        return self

    def seat(self, *players):
        return self.do("seat", players=players or ["Ana", "Bo", "Cy"])

    @property
    def view(self):
        return self.tablet.get("/api/table").json

    @property
    def tables(self):
        return self.box.queue.call(lambda table: table.journal.tables(most=1000))

    def page(self, path="/"):
        reply = self.tablet.get(path)
        assert reply.status_code == 200, reply.text
        return reply.text

    def backup(self, query=""):
        return self.tablet.get(f"/backups/download{query}").data

    def restore(self, backup):
        return self.tablet.post("/backups/restore", data=backup, headers={"Origin": "http://localhost"})
