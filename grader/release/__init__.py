"""What is handed out, generated from the solutions and the checks."""
