"""Programs as named arrays, for checkpoints. Symbols go by name, so a language may gain some in the meantime."""

from itertools import pairwise

import numpy as np

from arena.errors import ArenaError
from arena.gp.language import Language
from arena.gp.programs import Programs


def pack_programs(language: Language, programs: Programs) -> dict[str, np.ndarray]:
    return {"names": language.symbol_names, **vars(programs)}


def unpack_programs(language: Language, arrays: dict[str, np.ndarray]) -> Programs:
    """Every tree is checked, as compiled code trusts them. Damage raises ValueError or LookupError."""
    known = {name: symbol for symbol, name in enumerate(language.symbol_names.tolist())}
    names, stored = arrays["names"].tolist(), arrays["symbols"].ravel()
    if gone := [names[symbol] for symbol in np.unique(stored) if names[symbol] not in known]:
        raise ArenaError(f"The run's programs use {', '.join(gone)}, which the game or table no longer has.")
    symbols = np.array([known.get(name, 0) for name in names], np.int16)[stored]
    constants = arrays["constants"].astype(np.float32).reshape(len(symbols))
    starts = arrays["starts"].astype(np.int64).ravel()
    if starts[0] != 0 or starts[-1] != len(symbols) or (starts[1:] <= starts[:-1]).any():
        raise ValueError("the programs do not fill their array")
    for begin, end in pairwise(starts):
        wanted = list(language.outputs.values())[::-1]
        for symbol in symbols[begin:end].tolist():
            if not wanted or wanted.pop() != language.types[symbol]:
                raise ValueError("a program does not fit the actions")
            if primitive := language.primitive(symbol):
                wanted += primitive.arguments[::-1]
        if wanted:
            raise ValueError("a program does not fit the actions")
    return Programs(symbols, constants, starts)
