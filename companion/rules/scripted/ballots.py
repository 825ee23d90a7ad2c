"""Votes and fingers that are given one by one, and shown only when all are in."""

from collections.abc import Collection

from companion.rules.fields import Model, Seat


class Choice(Model):
    """One of the three."""

    option: str | None = None
    player: Seat | None = None
    number: int | None = None


class Tally(Choice):
    """As it is shown: `option` is then the key of its label."""

    voters: list[Seat]


class BallotView(Model):
    number: int
    """A vote says which ballot it is for, so that a late one cannot land in the next."""
    waiting: list[Seat]
    begun: bool
    most: int | None
    """For a show of fingers."""

    def next_to_ask(self, phones: Collection[Seat]) -> Seat:
        """Whose answer the panel takes next."""
        return min(self.waiting, key=lambda seat: seat in phones)


class Ballot(Model):
    number: int
    voters: list[Seat]
    most: int | None = None
    votes: dict[Seat, Choice] = {}

    @property
    def waiting(self) -> list[Seat]:
        return [voter for voter in self.voters if voter not in self.votes]

    def public(self) -> BallotView:
        return BallotView(number=self.number, waiting=self.waiting, begun=bool(self.votes), most=self.most)

    def tallies(self, labels: dict[str, str]) -> list[Tally]:
        """In the order of the voters' seats."""
        tallies: dict[str, Tally] = {}
        for voter in (voter for voter in self.voters if voter in self.votes):
            vote = self.votes[voter]
            shown = Tally(**vote.model_dump() | {"option": labels.get(vote.option or "")}, voters=[])
            tallies.setdefault(repr(vote), shown).voters.append(voter)
        return list(tallies.values())
