"""Sound books for a seed: the firm, its ledger, its contracts, and their writers. Knows no trap."""

# Raise this whenever a seed's records change, so that runs on different books are never averaged.
VERSION = 1
