"""Names the encoding of a table that a user saved."""

import locale


def encoding_of(content: bytes) -> str:
    """The codec for `content`: ASCII, UTF-8, UTF-16 or one legacy code page. Give it all the bytes, not a sample.

    A few bytes cannot tell one code page from another, so only the user's own is considered, or else Windows-1252.
    """
    import chardet  # only commands that read a text table pay for it
    from chardet.registry import lookup_encoding

    unicode = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
    own = lookup_encoding(locale.getencoding())
    legacy = "cp1252" if own is None or own in unicode else own
    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=[*unicode, legacy],
        no_match_encoding=legacy,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"  # it names none for what does not look like text
