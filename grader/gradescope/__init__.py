"""What runs inside Gradescope's container. `grader.release.gradescope_bundle` packs it."""

SEED = 0  # that of `sgdkit grade`, so that both give the same marks
