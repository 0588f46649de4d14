"""A module for each kind of trap, listed in `traps.catalogue`."""
