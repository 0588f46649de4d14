"""Every trap. A new one is a module and a line here."""

from traps.kinds import amendment, currency, duplicate, name, scan, transposed, uncollected
from traps.trap import Trap

TRAPS: dict[str, Trap] = {
    "uncollected": uncollected.Uncollected(),
    "transposed": transposed.Transposed(),
    "currency": currency.Currency(),
    "duplicate": duplicate.Duplicate(),
    "name": name.Name(),
    "amendment": amendment.Amendment(),
    "scan": scan.Scan(),
}
