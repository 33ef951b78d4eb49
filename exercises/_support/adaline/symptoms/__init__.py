"""Symptoms of those mistakes in adaline.py that no recorded output can tell.

They are crashes, side effects, random draws and families of mistakes. The catalogue has the rest.
"""

# The files are tried in this order, and the first symptom that fits wins.
ORDER = ("columns", "outputs", "side_effects", "crashes", "updates", "shuffling")
