"""From a recipe to planted books and their key."""

from pathlib import Path

from msgspec.structs import replace

import generator
from generator.books import Books
from generator.errors import InputError, XoloError
from generator.levels import CLASSIC, HARD, MOST_INVOICES
from generator.randomness import SeededRandom
from traps.catalogue import TRAPS
from traps.key import Entry, Key, fingerprints
from traps.make_key import make_key
from traps.planter import NoSuitableRecord, Planter
from traps.recipe import Recipe

DRAWS = 20


def check(recipe: Recipe) -> None:
    """Refuse a recipe that cannot be made."""
    if recipe.version != generator.VERSION:
        raise InputError(
            f"These books are from version {recipe.version} of the generator, and this Xolo has version "
            f"{generator.VERSION}. Use the release of Xolo that made them."
        )
    if unknown := [name for name in recipe.traps or () if name not in TRAPS]:
        raise InputError(f"There is no trap named {unknown[0]!r}. Choose from: {', '.join(TRAPS)}.")
    fewest = (HARD if recipe.level == "hard" else CLASSIC).fewest_invoices
    if recipe.invoices is not None and not fewest <= recipe.invoices <= MOST_INVOICES:
        raise InputError(
            f"{recipe.level.capitalize()} books hold from {fewest} to {MOST_INVOICES:,} invoices, "
            f"not {recipe.invoices:,}. Give --invoices a number in that range, or leave it out."
        )


def key_for(recipe: Recipe) -> Key:
    """The key alone. No file is made, so it has no `sources`."""
    return make_key(recipe, *plant(recipe))


def files_and_key(recipe: Recipe) -> tuple[dict[str, bytes], Key]:
    """The workspace's files, by their paths in it."""
    books, entries = plant(recipe)
    from generator.writers.workspace import files_of  # slow to import

    files = files_of(books)
    return files, replace(make_key(recipe, books, entries), sources=fingerprints(files))


def write_books(recipe: Recipe, folder: Path) -> Key:
    """Write the workspace into an empty folder."""
    files, key = files_and_key(recipe)
    from generator.writers.workspace import save

    assert key.closing
    save(files, folder, key.closing)
    return key


def plant(recipe: Recipe) -> tuple[Books, dict[str, Entry]]:
    check(recipe)
    from generator.sound import sound_books

    chosen = {name: trap for name, trap in TRAPS.items() if recipe.traps is None or name in recipe.traps}
    for draw in range(DRAWS):
        rng = SeededRandom(f"{recipe.seed}/{recipe.level}/{draw}")
        books = sound_books(rng, hard=recipe.level == "hard", language=recipe.lang, invoices=recipe.invoices)
        planter = Planter(books)
        try:
            return books, {name: trap.plant(planter) for name, trap in chosen.items()}
        except NoSuitableRecord:
            continue
    raise XoloError(f"The books of seed {recipe.seed} have no room for every trap. Try another seed.")
