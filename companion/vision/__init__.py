"""Picture in, cards out. Knows no game, camera or clock."""
