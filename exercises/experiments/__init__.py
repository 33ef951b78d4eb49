"""The experiments that `sgdkit lab` draws with your code. Each file holds one.

Read them, change them, or copy one and rename its function: a new file is found by itself.
"""

# The lowest and the highest value of each setting.
RANGES = {
    "rate": (1e-9, 1000.0),
    "batch_size": (1, 1000),
    "noise": (0.0, 100.0),
    "seed": (0, 2**32 - 1),
}
