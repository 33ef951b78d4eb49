import math


def fixed_order(m, batch_size, rng):
    batches = []
    current = []
    for i in range(m):
        current.append(i)
        if len(current) == batch_size:
            batches.append(current)
            current = []
    if current:
        batches.append(current)
    return batches


def shuffled_epoch(m, batch_size, rng):
    order = list(range(m))
    for i in range(m - 1, 0, -1):
        j = int(rng.integers(0, i + 1))
        order[i], order[j] = order[j], order[i]
    batches = []
    for start in range(0, m, batch_size):
        batches.append(order[start : start + batch_size])
    return batches


def with_replacement(m, batch_size, rng):
    batches = []
    for _ in range(math.ceil(m / batch_size)):
        batch = []
        while len(batch) < batch_size:
            batch.append(int(rng.integers(0, m)))
        batches.append(batch)
    return batches


def without_replacement(m, batch_size, rng):
    batches = []
    for _ in range(math.ceil(m / batch_size)):
        pool = list(range(m))
        batch = []
        while pool and len(batch) < batch_size:
            batch.append(pool.pop(int(rng.integers(len(pool)))))
        batches.append(batch)
    return batches


def selection_counts(batches, m):
    counts = [0] * m
    for batch in batches:
        for i in batch:
            counts[i] += 1
    return counts
