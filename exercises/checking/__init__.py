"""What the checks of all modules share: arrays to draw, and ways to compare."""
