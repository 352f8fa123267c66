"""The shades of a game's colours, in the window and in a browser."""

Rgb = tuple[int, int, int]

SIDES = (
    (86, 184, 255),
    (255, 150, 48),
    (240, 120, 200),
    (170, 230, 90),
    (170, 150, 255),
    (255, 96, 96),
    (70, 225, 200),
    (215, 195, 160),
)
"""The first two are sky blue and orange, which all common kinds of colour blindness tell apart."""
SIDE_COLOUR_NAMES = ("blue", "orange", "pink", "green", "violet", "red", "teal", "sand")

NAMED = {
    "field": (25, 66, 62),
    "stripe": (21, 57, 55),
    "line": (126, 168, 160),
    "wall": (88, 104, 124),
    "ball": (255, 255, 255),
    "text": (238, 242, 247),
    "accent": (255, 241, 168),
}
