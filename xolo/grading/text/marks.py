"""Marks: what a statement is like, apart from what it says of any one trap."""

from typing import Literal

Worded = Literal[
    # A judgement of the record
    "fine",  # "no problems"
    "alarm",  # "error"
    "action",  # "chase it"
    # How far the writer stands behind it
    "seeming",  # "looked like"
    "hypothetical",  # "would become"
    "hedge",  # "possible"
    "planning",  # "my approach": it, and what stands under it, is about work to come
    "retracts",  # "correction:", which takes back only what it goes on to deny
    "withdraws",  # "disregard that"
    "insists",  # "still stands"
    "presupposes",  # "did you know": a question that takes the fact as given
    # What it is about
    "others",  # "the rest"
    "indefinite",  # "one client"
    "counts",  # "there is", "three"
    "generic",  # "any"
    "anaphor",  # "it", anywhere
    "pronoun",  # "it", as the subject
    "ditto",  # "same for"
    "aside",  # "unlike": a record that is only mentioned in passing
    "except",
    "partly",  # "of which": what it says holds of only some of the records
    "example",  # "for instance"
    # Words that govern other cues
    "negator",  # "not"
    "doubts",  # "no evidence that"
    "method",  # "check for": the cues after it are only mooted
    "finding",  # "and found", which ends a method
    "condition",  # "if"
    "request",  # "please look at": a hint beside it says nothing
    "proposal",  # "issue a"
    "neutral",  # "not only": holds a cue's words, and means something else
]
"""The marks that a language's word file lists phrases for."""

Structural = Literal[
    "introduces",  # it ends in a colon
    "bracketed",
    "question",
    "open_question",  # a question that claims nothing
    "short",  # little more than an entry in a list
    "ledger",  # an entry in a list of a large share of all the invoices
    "earlier_record",  # it names no record, and keeps to the last one named
    "distant_record",  # and that one was named in an earlier paragraph
    "prose",  # a row with a bare fact in a long remark
    "none_found",  # a row whose result is "None"
    "passed",  # a row whose result is "OK"
]

Mark = Worded | Structural
