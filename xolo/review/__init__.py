"""Works on a finished grade: hides its answers, explains its misses, and asks for a second opinion.

masking      blanks records in a text, and prepares a grade's quotes for that
disclosure   decides which runs and steps are shown masked, so that no missed trap is given away
autopsy/     why a run missed each trap
judge/       a model's second opinion
"""
