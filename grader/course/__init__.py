"""What the course consists of: its exercises, settings, checks and cases."""
