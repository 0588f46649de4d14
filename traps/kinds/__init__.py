"""A module for each kind of trap, listed in `traps.catalogue`.

Even on hard books every payment has one reading: the contracts apply a payment to the invoice that it names,
and a transfer names none only where its amount fits one invoice of that client.
"""
