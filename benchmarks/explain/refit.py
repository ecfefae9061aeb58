"""Refit the weights of `explain`'s search to the tuning half, and print them.

Each in turn is tried lower and higher, and the best value is kept. Copy into the source those that
gain more than chance would.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

from stringlab.explaining.search import candidates, searching

from .marked import Sample, samples
from .scoring import Result, parser_of, rates_of, result_of

MODULES = {
    **dict.fromkeys(["FOR_AN_ERROR", "FOR_FAILING_RUNS"], candidates),
    **dict.fromkeys(["FOR_A_GAIN", "FOR_NEARNESS", "AGAINST_A_RIVAL"], searching),
}
"""Where each weight is."""
_FACTORS = 0.5, 1.5


def result_with(weights: dict[str, float], sample: Sample) -> Result:
    """Explain a sample with these weights."""
    for name, value in weights.items():
        setattr(MODULES[name], name, value)
    return result_of(sample)


def score_of(weights: dict[str, float], chosen: list[Sample]) -> float:
    """Return the share of the programs whose first line is faulty."""
    with ProcessPoolExecutor() as pool:
        return rates_of(list(pool.map(partial(result_with, weights), chosen))).first_is_faulty


if __name__ == "__main__":
    parser = parser_of(__doc__)
    parser.add_argument("--every", type=int, default=1, help="take only every nth program")
    parser.add_argument("names", nargs="*", default=list(MODULES), help="the weights to refit")
    options = parser.parse_args()
    chosen = list(samples("tuning", options.samples))[:: options.every]
    weights = {name: getattr(module, name) for name, module in MODULES.items()}
    best = score_of(weights, chosen)
    print(f"As they are: {best:.3f}")
    for name in options.names:
        for value in [weights[name] * factor for factor in _FACTORS]:
            score = score_of(weights | {name: value}, chosen)
            print(f"  {name} = {value:g}: {score:.3f}", flush=True)
            if score > best:
                best, weights[name] = score, value
    print(*(f"{name} = {value:g}" for name, value in weights.items()), sep="\n")
