"""The hash by which stored things are found again, and told from outdated ones."""

import hashlib


def digest(value: object, length: int = 32) -> str:
    """Of bytes, or of a value whose `repr` is the same in every process, as a set's is not."""
    data = value if isinstance(value, bytes) else ascii(value).encode()
    return hashlib.sha256(data).hexdigest()[:length]
