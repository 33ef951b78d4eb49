"""From one student's files to the statements that each exercise needs. Nothing is run here."""
