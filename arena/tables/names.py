"""The names of columns. Exported models carry this source, so it uses only the standard library."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping


def plain_text(value: object) -> str:
    """Like `str`, but a member of a string enumeration gives its value."""
    return str.__str__(value) if isinstance(value, str) else str(value)


def tidy(text: object) -> str:
    return unicodedata.normalize("NFC", plain_text(text)).strip()


def unique_names(names: Iterable[object]) -> list[str]:
    """Tidy names, in which a second 'x' becomes 'x (2)'."""
    wanted = [tidy(name) for name in names]
    taken, uses, unique = set(wanted), Counter[str](), []
    for name in wanted:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        unique.append(f"{name} ({uses[name]})" if uses[name] > 1 else name)
    return unique


def names_as_trained(labels: Iterable[object], twins: Mapping[str, str]) -> list[str]:
    """The names of new columns. `twins` holds those that training gave to labels such as 'x' and 'x '."""
    texts = [plain_text(label) for label in labels]
    if any(text in twins and text != tidy(text) for text in texts):
        texts = [twins.get(text, text) for text in texts]
    return unique_names(texts)
