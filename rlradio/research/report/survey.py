"""The paper's Table 3: the answers of those who rated both arms."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, stdev

from rlradio.research.intervals import Estimate
from rlradio.research.report.listening import Arms
from rlradio.research.report.significance import holm, paired, signed_ranks
from rlradio.research.study.record import Record


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    n: int
    means: dict[str, float]
    sds: dict[str, float]
    gain: Estimate | None
    p: float | None
    """Wilcoxon's signed-rank test."""
    p_holm: float | None
    effect_size: float | None
    """Rank-biserial correlation."""


def survey_table(records: Iterable[Record], arms: Arms) -> list[Statement]:
    """Statements are matched by their words, so that versions of a protocol can be pooled."""
    rated: defaultdict[str, list[list[int]]] = defaultdict(list)
    for record in records:
        surveys = dict(zip(record.order, record.surveys, strict=False))
        for index, text in enumerate(record.statements):
            answers = (surveys[arm].answers[index] for arm in arms if arm in surveys)
            given = [answer for answer in answers if answer]
            rated[text] += [given] * (len(given) == 2)
    tests = [signed_ranks([second - first for first, second in rows]) for rows in rated.values()]
    corrected = holm([p for p, _ in tests])
    table = []
    for (text, rows), (p, effect), p_holm in zip(rated.items(), tests, corrected, strict=True):
        columns = dict(zip(arms, zip(*rows, strict=True), strict=False))
        means = {arm: fmean(column) for arm, column in columns.items()}
        sds = {arm: stdev(column) for arm, column in columns.items() if len(rows) > 1}
        gain = paired(*columns.values()).gain if rows else None
        table.append(Statement(text, len(rows), means, sds, gain, p, p_holm, effect))
    return table
