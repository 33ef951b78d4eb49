"""How the checks call your answers. One file per module.

A trial reports what it saw and judges nothing, since it runs in the same process as the answer.
"""
