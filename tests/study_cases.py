"""Problems, rewards and loops that the tests of studies share."""

import numpy as np

import goodarms as ga

ARMS = ["a", "b", "c", "d"]
QUESTIONS = [ga.FindOne(), ga.AtLeast(2)]
ALL_QUESTIONS = [ga.FindOne(), ga.Find(2), ga.Classify(), ga.AtLeast(2)]
MODELS = [ga.Bernoulli(), ga.Bounded(-1, 3), ga.Gaussian(0.5)]
MAX_PULLS = 4000


def create_problem(question=QUESTIONS[0], rewards=MODELS[0], delta=0.05, **options):
    return ga.Problem(question, 0.5, delta, rewards=rewards, **options)


def create_study_from_sums(question, sums, count=200, **options):
    study = ga.Study(create_problem(question, **options), ARMS)
    study.add_totals([count] * 4, sums)
    return study


def draw_rewards(problem, means):
    """Return a row of MAX_PULLS rewards per arm."""
    rng, means, shape = np.random.default_rng(3), np.array(means)[:, None], (len(means), MAX_PULLS)
    if isinstance(problem.rewards, ga.Gaussian):
        return rng.normal(means, 0.5, shape)
    if problem.rewards == ga.Bernoulli():
        return rng.binomial(1, means, shape).astype(float)
    return rng.uniform(2 * means - 1.4, 2 * means + 0.4, shape)


def run_study(study, reward_table, max_pulls=MAX_PULLS):
    """Ask and tell until the verdict, and return the pulled arms. A lower `max_pulls` resumes after earlier results."""
    pulled_arms = []
    while study.verdict.answer == "undecided" and len(pulled_arms) < max_pulls:
        arm = study.ask()
        is_resumable = max_pulls < MAX_PULLS
        index = int((study.observations().arm == arm).sum()) - 1 if is_resumable else pulled_arms.count(arm)
        study.tell(arm, reward_table[ARMS.index(arm)][index])
        pulled_arms.append(arm)
    return pulled_arms
