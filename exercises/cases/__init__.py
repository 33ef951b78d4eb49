"""The inputs that the checks try, as Hypothesis strategies. One file per module."""
