"""What a student does with the kit: check, watch, ask for hints, experiment, hand in."""
