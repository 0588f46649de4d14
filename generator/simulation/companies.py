"""Companies with names that cannot be confused, and valid RFCs and CLABEs."""

from collections.abc import Iterator
from itertools import cycle
from string import ascii_uppercase

from faker.providers.person.es_MX import Provider as People
from rapidfuzz.distance import Levenshtein
from stdnum.mx import rfc

from generator.books import Company
from generator.randomness import SeededRandom
from generator.text import fold
from generator.wording import Place, names

LONG_SURNAME = 7
"""Companies take the long surnames and people the short ones, so a signer is never mistaken for a client."""


class CompanyFactory:
    """Makes companies. No two have surnames within two letters of each other, except namesakes."""

    def __init__(self, rng: SeededRandom, name_width: int) -> None:
        self._rng = rng
        self._name_width = name_width
        self._namesakes = rng.shuffled(names().namesakes)
        self._taken = [fold(word) for pair in self._namesakes for word in pair]
        self._short = [s for s in People.last_names if len(s) < LONG_SURNAME - 1 and s.isalpha()]
        self._surnames = self._distinct_surnames()
        # SPEI runs between banks, so nobody else banks where the firm does.
        own_bank, *self._banks = rng.shuffled(names().banks)
        self.firm = self._company(names().firm, names().firm.split()[0], names().places[0], own_bank)

    def trader(self) -> Company:
        return self._named(self._rng.pick(names().trades), next(self._surnames))

    def parent(self) -> Company:
        return self._named(self._rng.pick(names().holdings), next(self._surnames))

    def namesakes(self) -> list[Company]:
        trade = self._rng.pick(names().trades)
        return [self._named(trade, word) for word in self._namesakes.pop()]

    def _distinct_surnames(self) -> Iterator[str]:
        unfit = set(names().unfit.split())
        for surname in self._rng.shuffled(People.last_names):
            if len(surname) < LONG_SURNAME or not surname.isalpha() or surname in unfit:
                continue
            folded = fold(surname)
            if all(Levenshtein.distance(folded, other) > 2 for other in self._taken):
                self._taken.append(folded)
                yield surname

    def _named(self, trade: str, word: str) -> Company:
        name = f"{trade} {word} {self._rng.pick(names().legal_forms)}"
        return self._company(name, word, self._rng.pick(names().places), self._rng.pick(self._banks))

    def _company(self, name: str, word: str, place: Place, bank_code: str) -> Company:
        rng = self._rng
        street = f"{rng.pick(names().streets)} {rng.between(12, 199)}"
        first_name = rng.pick(rng.pick([People.first_names_female, People.first_names_male]))
        return Company(
            name=name,
            word=word,
            rfc=_rfc(name, rng),
            clabe=_clabe(bank_code + place.plaza + rng.digits(11)),
            bank=names().banks[bank_code],
            bank_name=fold(name).upper()[: self._name_width].strip(),
            address=f"{street}, C.P. {place.postcode}, {place.city}",
            signer=f"{first_name} {rng.pick(self._short)} {rng.pick(self._short)}",
        )


def _rfc(name: str, rng: SeededRandom) -> str:
    first, second, *_ = fold(name).upper().split()
    founded = f"{rng.between(1985, 2019) % 100:02}{rng.between(1, 12):02}{rng.between(1, 28):02}"
    homoclave = rng.pick("123456789ABCDEFGHJKLMNPQRSTUV") + rng.pick(ascii_uppercase)
    stem = first[0] + second[:2] + founded + homoclave
    return stem + rfc.calc_check_digit(stem)


def _clabe(stem: str) -> str:
    weighted = sum(int(digit) * weight for digit, weight in zip(stem, cycle((3, 7, 1))))
    return f"{stem}{-weighted % 10}"
