from companion.rules.games.assassin.game import Assassin

__all__ = ["Assassin"]
