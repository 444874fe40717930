"""Write the study fixtures of a released format. Run it with that release installed:

    python write_studies.py studies_2.zip

The archive holds a pickle and a CSV record of each study, and `expected.json` with what the release reported.
"""

import itertools
import json
import pickle
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

import goodarms as ga

MEANS = {"low": 0.15, "007": 0.3, "high": 0.85, "größer": 0.75}
QUESTIONS = {
    "find_one": ga.FindOne(),
    "find": ga.Find(2),
    "classify": ga.Classify(),
    "at_least": ga.AtLeast(2),
}
REWARD_MODELS = {
    "bernoulli": ga.Bernoulli(),
    "bounded": ga.Bounded(0, 1),
    "known_sd": ga.Gaussian(0.3),
    "unknown_sd": ga.Gaussian(),
}


def draw_reward(model_name, arm, rng):
    mean = MEANS[arm]
    if model_name == "bernoulli":
        return float(rng.random() < mean)
    return round(rng.beta(5 * mean, 5 * (1 - mean)) if model_name == "bounded" else rng.normal(mean, 0.3), 4)


def run_study(study, model_name, rng, max_pulls):
    for _ in range(max_pulls):
        if study.verdict.answer != "undecided":
            break
        arm = study.ask()
        study.tell(arm, draw_reward(model_name, arm, rng))
    return study


def generate_studies():
    rng = np.random.default_rng(2)
    for (question_name, question), (model_name, model) in itertools.product(
        QUESTIONS.items(), REWARD_MODELS.items()
    ):
        prefix = f"{question_name}-{model_name}"
        problem = ga.Problem(question, 0.5, rewards=model)

        study = run_study(ga.Study(problem, list(MEANS)), model_name, rng, max_pulls=6)
        study.ask(3)
        if model_name in ("bernoulli", "bounded"):
            study.tell_missing("low")
        yield f"{prefix}-pending", study, {}

        study = run_study(ga.Study(problem, list(MEANS)), model_name, rng, max_pulls=10_000)
        study.tell("high", draw_reward(model_name, "low", rng))
        yield f"{prefix}-late", study, {}

        mirrored = ga.Problem(question, 0.5, 0.01, rewards=model, good="below", tolerance=0.05)
        study = ga.Study(mirrored, list(MEANS))
        study.add_totals([20] * 4, [3, 6, 17, 15], sds=[0.2] * 4 if model_name != "bernoulli" else None)
        yield f"{prefix}-totals", run_study(study, model_name, rng, max_pulls=10_000), {}

        settings = {"algorithm": "hdoc", "seed": 3}
        study = ga.Study(problem, list(MEANS), **settings)
        yield f"{prefix}-stepwise", run_study(study, model_name, rng, max_pulls=12), settings


def describe_study(study, settings):
    verdict, table = study.verdict, study.table()
    description = {
        "problem": repr(study.problem),
        "settings": settings,
        "verdict": [verdict.answer, verdict.arm, list(verdict.good), list(verdict.bad)],
        "table": table.drop(columns="arm").to_dict("list"),
    }
    return description | {"next_arm": study.ask() if verdict.answer == "undecided" else None}


def write_studies(path):
    expected = {}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, study, settings in generate_studies():
            archive.writestr(f"{name}.pickle", pickle.dumps(study))
            archive.writestr(f"{name}.csv", study.observations().to_csv(index=False))
            expected[name] = describe_study(study, settings)
        archive.writestr("expected.json", json.dumps(expected))


if __name__ == "__main__":
    write_studies(sys.argv[1])
