"""How mistakes are recognised, by what they do to the results. One file per module."""
