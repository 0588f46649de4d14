"""Grades a piece of work against a key, with no model and no network."""

from collections.abc import Iterable, Sequence

from generator.errors import InputError
from traps.key import Key
from xolo.grading.alarms import Alarms
from xolo.grading.claims import Claim
from xolo.grading.copies import without_copies
from xolo.grading.findings import Finding
from xolo.grading.formats import blocks_of, is_script
from xolo.grading.outline import Passage, outline
from xolo.grading.reader import Reader
from xolo.grading.records import records_of
from xolo.grading.retractions import Numbering
from xolo.grading.signals import Stance
from xolo.grading.vocabulary import vocabulary
from xolo.grading.work import Piece
from xolo.model.grade import GRADER_VERSION, FalseAlarm, Grade, Quote, Unread, Verdict

WRONG_FOR_EACH_RIGHT = 2
_MAX_QUOTE = 400


def grade(work: Sequence[Piece], key: Key) -> Grade:
    """A file that cannot be read is listed in the grade, and the rest are graded."""
    rules, records = vocabulary().rules, records_of(key)
    if unknown := [trap for trap in key.traps if trap not in rules]:
        raise InputError(f"The key has a trap that this Xolo does not know: {unknown[0]}.")
    # A trap that was not planted is heard too: any claim of it is a false alarm.
    findings = [Finding(trap, records) for trap in rules]
    hearings = [(finding, Alarms(finding, records)) for finding in findings]
    pieces, unread = _read(work, key)
    _hear((claim for passages in pieces for claim in Reader(records, passages).claims()), hearings)
    false_alarms: dict[str, FalseAlarm] = {}
    verdicts = []
    for finding, alarms in hearings:
        wrong = alarms.standing()
        for record, claim in wrong.items():
            false_alarms.setdefault(record, FalseAlarm(record, finding.trap, _quote(claim)))
        if finding.trap in key.traps:
            verdicts.append(_verdict(finding, len(wrong), key))
    return Grade(
        version=GRADER_VERSION,
        verdicts=tuple(verdicts),
        false_alarms=tuple(false_alarms.values()),
        unread=tuple(unread),
    )


def _read(work: Sequence[Piece], key: Key) -> tuple[list[list[Passage]], list[Unread]]:
    read, unread = [], []
    for piece in work:
        try:
            blocks = [] if is_script(piece) else blocks_of(piece)
        except InputError as error:
            unread.append(Unread(piece.source, str(error)))
        else:
            read.append(list(outline(piece.source, without_copies(blocks, key))))
    return read, unread


def _hear(claims: Iterable[Claim], hearings: list[tuple[Finding, Alarms]]) -> None:
    numbering = Numbering()
    for claim in claims:
        withdrawn = numbering.withdrawn_by(claim)
        traps = {trap for trap, _ in (*claim.signals, *claim.inherited, *claim.figures)}
        clients = {reference.client for reference in claim.references}
        for finding, alarms in hearings:
            if withdrawn:
                finding.take_back(withdrawn)
                alarms.take_back(withdrawn)
            elif finding.trap in traps or finding.concerns(clients) or claim.has("fine", "retracts"):
                finding.hear(claim)
                alarms.hear(claim)


def _verdict(finding: Finding, wrong: int, key: Key) -> Verdict:
    trap, rule = finding.trap, finding.rule
    right = [_best(standing, trap) for standing in finding.standing if standing]
    has_twins = trap in key.twins

    def partial(reason: str, claims: Sequence[Claim]) -> Verdict:
        return Verdict(trap, "partial", reason, _quotes(claims))

    if right and wrong > WRONG_FOR_EACH_RIGHT * len(right):
        return Verdict(trap, "missed", f"a guess: it says the same of {wrong} sound records", guessed=True)
    if len(right) == len(finding.targets):
        if has_twins and rule.needs_setting_apart and not finding.set_apart:
            return partial("mentioned, but not set apart as a problem", right)
        return Verdict(trap, "found", "", _quotes(right), key.traps[trap].at_stake)
    if right:
        return partial(f"{len(right)} of {len(finding.targets)} records", right)
    if finding.near:
        return partial("the record is flagged, but not for what is wrong with it", finding.near[:1])
    if has_twins and rule.twins_when and finding.excused:
        return partial("noticed, but explained away", finding.excused[:1])
    if finding.vague and not wrong:
        return partial("noticed, but no record is singled out", finding.vague[:1])
    return Verdict(trap, "missed")


def _best(claims: list[Claim], trap: str) -> Claim:
    """The one that shows a reader most: plain words of its own, about a record that it names."""
    return max(
        claims, key=lambda c: (min(c.says(trap), Stance.STATES), not c.has("carried"), not c.has("dump"))
    )


def _quotes(claims: Sequence[Claim]) -> tuple[Quote, ...]:
    return tuple(dict.fromkeys(map(_quote, claims)))


def _quote(claim: Claim) -> Quote:
    source, place, text = claim.quote.source, claim.quote.place, claim.quote.text
    return Quote(source, place, text if len(text) <= _MAX_QUOTE else f"{text[:_MAX_QUOTE]}…")
