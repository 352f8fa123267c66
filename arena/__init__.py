"""Competitive coevolution. The names in `__init__.pyi` are imported when first used, so `import arena` is quick."""

import ast as _ast
from pathlib import Path as _Path

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)

# `from arena import *` gives a game its vocabulary. The other names would load pandas, scikit-learn and the viewer.
_VOCABULARY = ("errors", "lanes", "game", "matches.measuring")
__all__ = [
    name.name
    for line in _ast.parse(_Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, _ast.ImportFrom) and str(line.module).startswith(_VOCABULARY)
    for name in line.names
]
