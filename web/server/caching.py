"""Nothing is cached unless a route adds this header."""

A_DAY = {"Cache-Control": "max-age=86400"}
