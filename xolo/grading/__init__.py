"""Grading, in the order that the work passes through it.

formats/     a file -> passages, each under its heading
text/        a sentence -> the records that it mentions, and what its phrases signal
claims/      sentences in their context -> claims about records
rules/       claims and the key -> what counts, what is a false alarm, and each verdict
grader.py    runs those in turn; explain.py tells which rule decided what
"""
