"""What a derived analysis asks, and whether its answer is more than chance."""

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.inference import SIGNIFICANCE
from facto_widgets.interpret import permutation
from facto_widgets.interpret.permutation import PermutationTest
from facto_widgets.interpret.reading.finding import Finding, found
from facto_widgets.text import Message

SHUFFLED_CELLS = 100_000_000
FEWEST_PERMUTATIONS = 39


def verdict(analysis: Analysis, test: PermutationTest) -> Message:
    origin = analysis.origin
    assert origin is not None
    kind = "rv" if not origin.by else "share" if origin.rests_on_test else "effect"
    expected = test.expected if origin.rests_on_test else 1 - test.expected
    return Message(
        f"derived.{kind}_{'real' if test.p_value <= SIGNIFICANCE else 'chance'}",
        expected=expected * (100 if origin.by else 1),
        p=test.p_value,
        count=len(test.replicates),
    )


def question(analysis: Analysis) -> Finding | None:
    """Its kind is "no_structure" if the axes are not to be read."""
    if not (origin := analysis.origin):
        return None
    if not origin.permuted:
        tested = origin.parent.origin and analysis.explanatory and question(origin.parent)
        if tested and tested.kind == "no_structure":  # turning axes makes them no surer
            return found("no_structure", None, origin.question, *tested.sentences[1:])
        return found("question", None, origin.question)
    if why := permutation.obstacle(analysis):
        return found("question", None, origin.question, why)
    size = analysis.sample.size if analysis.sample.repeats_rows else len(analysis.rows)
    affordable = int(SHUFFLED_CELLS / size / analysis.solution.triplet.table.width)
    count = min(max(affordable, FEWEST_PERMUTATIONS), permutation.PERMUTATIONS)
    test = permutation.permutation_test(analysis, replicates=count)
    is_void = origin.rests_on_test and test.p_value > SIGNIFICANCE
    kind = "no_structure" if is_void else "question"
    return found(kind, None, origin.question, verdict(analysis, test))
