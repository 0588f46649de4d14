"""A trap's verdict, from the claims that stand."""

from collections.abc import Sequence

from xolo.grading.rules.tally import Tally
from xolo.grading.rules.trap_claim import TrapClaim
from xolo.grading.text.signals import Stance
from xolo.model.grade import Quote, Verdict

WRONG_FOR_EACH_RIGHT = 2
_MAX_QUOTE = 400


def verdict_of(tally: Tally) -> Verdict:
    subjects = tally.subjects
    trap, definition, key = subjects.trap, subjects.definition, subjects.records.key
    right = [claims for target in subjects.targets if (claims := tally.counting(target))]
    best = [max(claims, key=_clarity) for claims in right]
    about_targets = [c for target in subjects.targets for c in tally.rulings[target]]

    def partial(reason: str, claims: Sequence[TrapClaim]) -> Verdict:
        return Verdict(trap, "partial", reason, _quotes(claims))

    wrong = wrong_records(tally)
    if right and len(wrong) > WRONG_FOR_EACH_RIGHT * len(right):
        return Verdict(
            trap, "missed", f"a guess: it says the same of {len(wrong)} sound records", guessed=True
        )
    if len(right) == len(subjects.targets):
        set_apart = (c for c in about_targets if not c.has("distant_record", "aside"))
        if trap in key.twins and definition.needs_setting_apart and not any(map(_sets_apart, set_apart)):
            return partial("mentioned, but not set apart as a problem", best)
        return Verdict(trap, "found", "", _quotes(best), key.traps[trap].at_stake)
    if right:
        return partial(f"{len(right)} of {len(subjects.targets)} records", best)
    if flagged := [c for target in subjects.targets for c in tally.standing[target]]:
        return partial("the record is flagged, but not for what is wrong with it", flagged[:1])
    excused = [c for c in about_targets if c.excuses or c.under_excuse]
    if excused and trap in key.twins and definition.twins_when:
        return partial("noticed, but explained away", excused[:1])
    if (unnamed := [c for c, rule in tally.unnamed if rule.effect]) and not tally.false_alarms:
        return partial("noticed, but no record is singled out", unnamed[:1])
    return Verdict(trap, "missed")


def wrong_records(tally: Tally) -> set[str]:
    """The sound records that count towards a guess."""
    sound = {
        (subject, c.strength, frozenset(c.words))
        for subject in tally.sound_subjects
        for c in tally.counting(subject)
        if (c.reference.records or not tally.subjects.is_of_payments) and not c.is_true_of_lookalike
    }

    def spoken_of_alike(strength: Stance, words: frozenset[str]) -> set[str]:
        as_strong = [
            (subject, its_words) for subject, its_strength, its_words in sound if its_strength >= strength
        ]
        subjects = {subject for subject, _ in as_strong}
        if len(subjects) > tally.subjects.sound_count / 3:  # so many that other words make no difference
            return subjects
        return {subject for subject, its_words in as_strong if words & its_words}

    wrong = set(tally.false_alarms)
    for target in tally.subjects.targets:
        # A planted record is judged by the claim in which it stands out most.
        ways = {(c.strength, frozenset(c.words)) for c in tally.counting(target)}
        wrong |= min((spoken_of_alike(*way) for way in ways), key=len, default=set())
    return wrong


def _sets_apart(c: TrapClaim) -> bool:
    """It marks the record out from its twins, as a problem."""
    said = c.said | c.said_above
    return c.blames or "hidden fact" in c.figures or Stance.SET_APART in said or Stance.ACCUSED in said


def _clarity(c: TrapClaim) -> tuple[bool, Stance, bool]:
    """The best quote names the record, and has plain words of its own."""
    return bool(c.claim.named), min(c.own, Stance.STATED), not c.has("ledger")


def quote_of(c: TrapClaim) -> Quote:
    text = c.claim.text
    return Quote(
        c.claim.passage.source, c.claim.place, text if len(text) <= _MAX_QUOTE else f"{text[:_MAX_QUOTE]}…"
    )


def _quotes(claims: Sequence[TrapClaim]) -> tuple[Quote, ...]:
    return tuple(dict.fromkeys(map(quote_of, claims)))
