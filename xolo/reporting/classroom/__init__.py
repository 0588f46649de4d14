"""What a student hands in, and the instructor's table of a class."""
