"""The table and the plot of a study."""

import io

import numpy as np
import pandas as pd
import pytest
from study_cases import ARMS, MODELS, create_problem, draw_rewards

import goodarms as ga


@pytest.mark.parametrize("good", ["above", "below"])
@pytest.mark.parametrize("rewards", MODELS)
def test_intervals_cover_the_means_and_narrow(rewards, good):
    problem, means = create_problem(rewards=rewards, good=good), np.array([0.3, 0.8, 0.4, 0.7])
    reward_table = draw_rewards(problem, means)
    true_means = 2 * means - 0.5 if isinstance(rewards, ga.Bounded) else means
    for size in (1, 30, 4000):
        study = ga.Study(problem, ARMS)
        study.add_totals([size] * 4, reward_table[:, :size].sum(axis=1))
        table = study.table()
        assert table["mean"].tolist() == pytest.approx(reward_table[:, :size].mean(axis=1))
        assert ((table.low <= true_means) & (true_means <= table.high)).all()
    sigma = 2 if isinstance(rewards, ga.Bounded) else 0.5
    assert ((table.high - table.low) / (2 * sigma / 4000**0.5)).between(2.5, 5).all()
    assert ((table.evidence_good > 0) == problem.is_good(true_means)).all()


@pytest.mark.slow
def test_plot_and_verdict_state_their_guarantees_and_the_sigma_caveat():
    study = ga.Study(create_problem(rewards=ga.Gaussian(2)), ["a"])
    study.add_totals([100], [300])
    caption = " ".join(study.plot().get_supxlabel().split())
    assert (
        "at most δ = 0.05" in caption and "Separately, some interval" in caption and "at most 2δ" in caption
    )
    assert "rests on σ = 2" in caption and "rests on σ = 2" in str(study.verdict)


@pytest.mark.slow
def test_plot_renders_arm_names_literally():
    names = [r"$\nope{$", "<b>", "007"]
    figure = ga.Study(
        create_problem(rewards=ga.Gaussian(1)), names, data=pd.DataFrame({"arm": ["007"], "reward": 1})
    ).plot()
    figure.savefig(io.BytesIO())
    assert {label.get_text() for label in figure.axes[0].get_yticklabels()} == set(names)


def test_table_has_no_interval_for_gaussian_arm_with_pending_requests():
    study = ga.Study(create_problem(rewards=ga.Gaussian(1)), ["a"])
    for arm in study.ask(200)[:100]:
        study.tell(arm, 1.3)
    assert study.table().loc[0, ["low", "high"]].tolist() == [-np.inf, np.inf]


def test_table_clips_sum_rounded_past_bound():
    study = ga.Study(ga.Problem(ga.FindOne(), 1e6 + 0.5, rewards=ga.Bounded(1e6, 1e6 + 1)), ["a", "b"])
    study.add_totals([3, 3], [3e6 + 3 + 1.5e-6, 3e6 - 1.5e-6])
    assert study.table()["mean"].tolist() == [1e6 + 1, 1e6]
