"""A config is parsed leniently, and its first error is reported in one line."""

import json
import re
from pathlib import Path

import pytest

from goodarms import AtLeast, Bernoulli, Classify, Find, FindOne, Gaussian, Problem
from goodarms.exceptions import ConfigError
from goodarms.experiments.config.validation import validate_config
from goodarms.experiments.planning.cells import expand_config
from goodarms.experiments.planning.plan import Plan

TABATA_KEYS = {
    "question": "at_least",
    "L": 2,
    "rewards": "bernoulli",
    "sigma": None,
    "means": [0.1, 0.8, 0.9],
    "algorithms": "tabata2023/apt",
}


def test_fixed_words_accept_any_spelling(config_factory):
    def serialize_record(respell):
        words = {"question": "find_one", "rewards": "gaussian", "good": "below"}
        return Plan(
            config_factory(
                **{key: respell(word) for key, word in words.items()},
                means=None,
                K=3,
                family=[respell("all_worse"), "linear"],
                algorithms=[respell("li2025/see"), {"name": respell("tas"), "stopping": respell("evalue")}],
                omit=[{"algorithm": respell("tas"), "family": respell("all_worse")}],
            )
        ).serialize_record()

    assert (
        serialize_record(str)
        == serialize_record(str.upper)
        == serialize_record(lambda word: word.title().replace("_", ""))
    )


def test_numeric_strings_are_parsed(config_factory):
    [cell] = Plan(config_factory(delta="1e-16", trials="1e3", max_pulls="1e6")).cells
    assert (cell.simulation.problem.delta, cell.trial_count, cell.simulation.max_pulls) == (
        1e-16,
        1000,
        10**6,
    )


@pytest.mark.parametrize(
    ("overrides", "problem"),
    [
        ({"sigma": 2, "good": "below"}, Problem(FindOne(), 0.5, 0.01, rewards=Gaussian(2), good="below")),
        (
            {"question": "Find", "L": 2, "threshold": "50%", "tolerance": "1%", "algorithms": "scout"},
            Problem(Find(2), 0.5, 0.01, rewards=Gaussian(1), tolerance=0.01),
        ),
        (
            {"question": "classify", "algorithms": "scout"},
            Problem(Classify(), 0.5, 0.01, rewards=Gaussian(1)),
        ),
        (TABATA_KEYS, Problem(AtLeast(2), 0.5, 0.01, rewards=Bernoulli())),
    ],
)
def test_keys_define_problem(config_factory, overrides, problem):
    assert Plan(config_factory(**overrides)).cells[0].simulation.problem == problem


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"threshold": None, "treshold": 0.5}, "mine.treshold: unknown key; did you mean threshold?"),
        ({"top_level": {"colour": 1}}, "at colour: unknown key; the keys are experiments, only, seed"),
        ({"algorithms": [{"name": "li2025/see", "stoping": "glr"}]}, "did you mean stopping?"),
        ({"threshold": None}, "mine: threshold is missing"),
        ({"algorithms": ["li2025/sea"]}, "mine.algorithms: "),
        ({"algorithms": [{"name": "li2025/see", "stopping": "glr"}]}, "mine.algorithms: "),
        ({"algorithms": []}, "mine.algorithms: the value must not be empty"),
        ({"delta": [0.1, 1]}, "mine.delta: the value should be less than 1, got 1"),
        ({"delta": "0,05"}, "mine.delta: expected a number, got '0,05'"),
        ({"delta": [0.1, 0.1]}, "is a value repeated"),
        ({"trials": True}, "mine.trials: expected a number, got true"),
        ({"trials": 2.5}, "mine.trials: the value should be a valid integer"),
        ({"sigma": 0}, "mine: sigma must be above 0"),
        ({"sigma": None}, "sigma is missing; rewards: gaussian needs it, or sd"),
        ({"algorithms": "tas[trackin=d]"}, "no parameter 'trackin' here; it has exploration, tracking"),
        ({"algorithms": {"name": "tas[tracking=d]", "params": {"tracking": "c"}}}, "given twice"),
        ({"algorithms": {"name": "scout", "label": "=1+1"}}, "formula"),
        ({"algorithms": ["scout", {"name": "uniform", "label": "scout"}]}, "a label needed"),
        ({"baseline": "see"}, "mine.baseline: expected one of"),
        ({"figure": {"x": "beta"}}, "mine.figure: 'beta' is none of"),
        ({"figure": {"panel": "K"}}, "did you mean panels?"),
        ({"sd": 1}, "but not both"),
        ({"sigma": None, "sd": [1, 2, 3, 4, 5, 6, 7]}, "sd must be one number, or one for each"),
        ({"rewards": "bounded", "sigma": None, "bounds": [1, 0]}, "mine: low must be below high"),
        ({"L": 2}, "mine: L is valid only with question: at_least"),
        ({"family": "linear"}, "mine: give exactly one of family, means, arms, table and random"),
        ({"means": {None: [1]}}, "YAML parsed a name as null; put it in quotation marks"),
        ({"top_level": {"results": "a<b>"}}, "results: expected a path without braces or a <word>"),
        ({"algorithms": "ideas/=sum.py"}, "rename the file '=sum.py'"),
        ({"means": None, "arms": [{"count": 1e6, "mean": 0}] * 2}, "2,000,000 arms, and the limit"),
        ({"means": None, "arms": [{"values": [0] * 11, "repeats": [1e6] * 11}]}, "add up to 11,000,000"),
        ({"question": "best"}, "question must be one of find_one, classify, at_least, find, got 'best'"),
        ({"question": "find"}, "L is missing; question: at_least or find needs it"),
        ({"bounds": [0, 1]}, "bounds is valid only with rewards: bounded"),
        ({"question": None, "L": 2}, "the key question is missing"),
        ({"means": None}, "mine: give exactly one of"),
        ({"means": None, "family": "linear"}, "mine: K is missing; a family needs it"),
        ({"rewards": "bounded", "sigma": None}, "mine: bounds is missing; rewards: bounded needs it"),
        (
            {"rewards": None},
            "mine: sigma is valid only with rewards: gaussian, and the key rewards is missing",
        ),
        ({"rewards": ["gaussian"]}, "rewards must be one of bernoulli, gaussian, bounded, got ['gaussian']"),
        ({"question": "find", "L": 0}, "mine.L: the value should be greater than or equal to 1, got 0"),
        ({"source": {"means": [0]}}, "mine.source: unknown key"),
        ({"K": 3}, "K is valid only with a family"),
        ({"sigma": None, "sigm": 1}, "mine.sigm: unknown key; did you mean sigma?"),
        ({"question": None}, "mine: question is missing"),
        ({"top_level": {"only": "min"}}, "only: min matches none of mine"),
        ({"means": None, "arms": [{"mean": 1}, {"values": 1}]}, "mix means with observations"),
        ({"means": None, "arms": [{"count": 2}]}, "exactly one of mean, values and normal"),
        ({"means": None, "arms": [{"values": [0, 1], "repeats": [2]}]}, "repeats needs one entry"),
        ({"means": None, "arms": [{"valus": 1}]}, "did you mean values?"),
        (
            TABATA_KEYS | {"means": None, "arms": [{"count": 2, "values": 0.5}]},
            "mine.arms (explicit): observation",
        ),
        ({"means": None, "random": {"instances": 2}}, "threshold is not valid with random"),
        ({"means": None, "random": {"instances": 2, "K": [5, 2]}}, "mine.random: K must be [low, high]"),
        ({"family": "lineal", "K": 3, "means": None}, "mine.family: the value should be 'spaced'"),
        ({"family": "spaced", "K": 3, "M": 4, "means": None}, "mine: M = 4 must lie between"),
        ({"omit": [{"algorithm": "li2025/see", "family": "explicit"}]}, "omit names li2025/see"),
        (
            {"omit": [{"algorithm": "li2025/lucb_g", "family": "explicit"}]},
            "mine.omit: every cell is omitted",
        ),
        (TABATA_KEYS | {"L": 4}, "mine.L: L = 4 is more than the number of arms, K = 3"),
        (TABATA_KEYS | {"means": {"odd": [0.1, 1.2]}}, "mine.means (odd): the mean of arm 1 is 1.2"),
        ({"top_level": {"experiments": {"mine": None}}}, "experiments: there is no experiment to run"),
    ],
)
def test_invalid_config_raises_one_line_with_key_path(config_factory, overrides, message):
    with pytest.raises(ConfigError, match=re.escape(message)) as error:
        Plan(config_factory(**overrides))
    assert "\n" not in str(error.value)


def test_config_recorded_by_version_0_1_0_expands():
    recorded = json.loads(Path(__file__).parents[1].joinpath("run_1.json").read_text())
    assert len(expand_config(validate_config(recorded["config"]))) == 4299
