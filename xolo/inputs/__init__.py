"""What users give to Xolo: briefs, harnesses, experiments, workspaces and reports."""
