"""Runs the course's experiments on a student's answers, and shows what they draw."""
