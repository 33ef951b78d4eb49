"""The instructor's proof that the checks are fair and sharp."""
