"""What follows a grade: hiding the answers, explaining misses, and a model's second opinion."""
