from companion.rules.games.infected.game import Infected

__all__ = ["Infected"]
