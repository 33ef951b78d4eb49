"""From a download to one hand-in per student, and from a hand-in to its submission."""
