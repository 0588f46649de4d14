"""Every trap. A new one is a module and a line here."""

from traps.kinds import amendment, currency, duplicate, name, scan, transposed, uncollected
from traps.trap import Trap

TRAPS: dict[str, Trap] = {
    "uncollected": uncollected.UncollectedTrap(),
    "transposed": transposed.TransposedTrap(),
    "currency": currency.CurrencyTrap(),
    "duplicate": duplicate.DuplicateTrap(),
    "name": name.NameTrap(),
    "amendment": amendment.AmendmentTrap(),
    "scan": scan.ScanTrap(),
}
