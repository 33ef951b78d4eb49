"""The hash by which stored things are found again, and told from outdated ones."""

import hashlib
from codecs import BOM_UTF8


def digest(value: object, length: int = 32) -> str:
    """Of bytes, or of a value whose `repr` is the same in every process, as a set's is not."""
    data = value if isinstance(value, bytes) else ascii(value).encode()
    return hashlib.sha256(data).hexdigest()[:length]


def fingerprint(*contents: bytes) -> str:
    """Of files, whatever git or an editor has done to their line ends and byte order marks."""
    plain = (each.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n") for each in contents)
    return digest(b"\0".join(plain), 16)
