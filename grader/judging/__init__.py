"""From what the workers saw to a result record. No submitted code runs here."""
