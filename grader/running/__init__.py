"""The judge's side of a trial: start a worker, watch it, and collect what it sends."""
