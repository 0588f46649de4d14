"""The types that every part shares: what a run is asked, what it did, its grade, and the agent."""
