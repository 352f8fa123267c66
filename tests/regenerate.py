"""Writes each built-in game's golden playthrough and its page, and the API reference: python tests/regenerate.py"""

from pathlib import Path

import api_reference

from arena.authoring.checking import describe
from arena.game.loader import built_in_games
from arena.lanes.grid import Grid
from arena.lanes.structures import leaves
from arena.lanes.vec import Vec
from arena.matches.rules.engine import engine_of
from arena.matches.stepping.episode import Episode
from arena.matches.strategies.finding import baselines

ROOT = Path(__file__).resolve().parents[1]
PLAYTHROUGHS, PAGES = ROOT / "tests" / "games" / "playthroughs", ROOT / "docs" / "games"


def text(value):
    if isinstance(value, Vec | Grid | tuple):
        return f"({', '.join(map(text, value))})"
    return f"{value + 0.0:.4g}" if isinstance(value, float) else str(int(value))


def listed(named):
    return "  ".join(f"{name}={text(value)}" for name, value in named.items())


def state_lines(state):
    parts = leaves(state, "")
    for path, value in parts.items():
        if path.endswith(".x") and f"{path[:-1]}y" in parts:
            yield f"  {path[1:-2]} = {text((value, parts[f'{path[:-1]}y']))}"
        elif not (path.endswith(".y") and f"{path[:-1]}x" in parts):
            yield f"  {path[1:]} = {text(value)}"


def player_lines(episode):
    """The first player of each side that is to move."""
    for side, seat in enumerate(episode.engine.seats):
        if episode.turn not in (None, side):
            continue
        senses = episode.senses(side, 0)
        shared = {name: senses[name] for name in seat.sense_names if name not in seat.option_senses}
        yield f"  side {side} senses {listed(shared)}"
        for index, (option, legal) in enumerate(zip(seat.role.options, episode.legal(side, 0))):
            senses = episode.senses(side, 0, index)
            yield f"    {option}: {listed({name: senses[name] for name in seat.option_senses}) if legal else 'illegal'}"
        actions = episode.actions(side, 0)
        chosen = f"{seat.role.choice}={seat.role.options[actions.pop(seat.role.choice)]}" if seat.role.options else ""
        yield f"  side {side} does {chosen}{listed(actions)}"


def playthrough(game):
    """The first scripted strategy against `random`, at steps 0, 1, 4, 16 and so on, and at the end."""
    engine = engine_of(game)
    first, *others = (list(baselines(engine, seat.role.name).values()) for seat in engine.seats)
    strategies = [first[min(1, len(first) - 1)], *(known[0] for known in others)]
    episode = Episode(engine, [strategy.compile(engine) for strategy in strategies], seed=1)
    lines = [f"{game}: {strategies[0].name} against {strategies[-1].name}, with seed 1"]
    while True:
        if episode.over or episode.clock in (0, 1, 4, 16, 64, 256):
            lines += ["", f"Step {episode.clock}: scores {text(episode.scores)}, {len(episode.shapes())} shapes"]
            lines += [*state_lines(episode.state), *(() if episode.over else player_lines(episode))]
        if episode.over:
            return "\n".join([*lines, "", "A draw." if episode.winner is None else f"Side {episode.winner} wins.", ""])
        episode.advance()


def page(game):
    return f"{describe(game)}\n`arena games {game}` prints this page, which is generated from the game's file.\n"


def generated(game):
    return {PLAYTHROUGHS / f"{game}.txt": playthrough(game), PAGES / f"{game}.md": page(game)}


def on_disk():
    return {*PLAYTHROUGHS.glob("*.txt"), *PAGES.glob("*.md")}


if __name__ == "__main__":
    files = {path: content for game in built_in_games() for path, content in generated(game).items()}
    for path in on_disk() - files.keys():
        path.unlink()
    files[api_reference.PAGE] = api_reference.page()
    for path, content in files.items():
        path.write_text(content, encoding="utf-8", newline="\n")
