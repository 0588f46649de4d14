"""What runs are likely to cost, and what they may spend. Start at budget.py."""
