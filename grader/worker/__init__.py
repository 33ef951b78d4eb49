"""What runs in a worker, beside submitted code. It imports no check and no solution."""
