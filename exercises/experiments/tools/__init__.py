"""What the experiments share: the problems, the measurements and the look of the plots."""
