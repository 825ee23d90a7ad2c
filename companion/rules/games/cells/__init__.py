from companion.rules.games.cells.game import Cells

__all__ = ["Cells"]
