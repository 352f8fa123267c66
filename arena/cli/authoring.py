"""`arena games`, `arena new-game` and `arena check`."""

import arena
from arena.cli.options import Json
from arena.cli.output import print_json, say


def games(as_json: Json = False) -> None:
    """List the built-in games and their strategies."""
    listed = arena.games()
    if as_json:
        print_json(listed)
        return
    for game in listed:
        say(f"{game.name}: {game.summary}")
        for role, names in game.strategies.items():
            say(f"    {role}: {', '.join(names)}")


COMMANDS = (games,)
