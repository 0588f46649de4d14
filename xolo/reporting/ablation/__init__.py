"""What `xolo ablate` found: the ranking, its screens and chart, and the lean brief and harness."""
