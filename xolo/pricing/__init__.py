"""What tokens cost, and what Xolo knows of each model."""
