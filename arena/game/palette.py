"""The shades of a game's colours, in the window and in a browser."""

Rgb = tuple[int, int, int]

SIDES = ((86, 184, 255), (255, 150, 48))
"""Sky blue and orange, which all common kinds of colour blindness tell apart."""

NAMED = {
    "field": (25, 66, 62),
    "stripe": (21, 57, 55),
    "line": (126, 168, 160),
    "wall": (88, 104, 124),
    "ball": (255, 255, 255),
    "text": (238, 242, 247),
    "accent": (255, 241, 168),
}
