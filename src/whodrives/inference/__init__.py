"""The verbs: one file for each question that can be asked of series."""
