"""The loop that runs trials. It is compiled once for each pair of rules."""

from collections.abc import Callable

from goodarms.engine.outcomes import Outcomes, record_outcome
from goodarms.engine.sources import RewardSource, draw_reward, seed_source
from goodarms.engine.state import Run, replace_delta, reset_run
from goodarms.engine.stepping import Steps, advance_trial, resume_trial, start_trial
from goodarms.engine.streams import Words
from goodarms.questions.decision_rule import NO_ARM
from goodarms.utils.arrays import Floats, Integers


def create_trial_loop(
    init_sampling: Callable,
    init_stopping: Callable,
    rule_steps: Steps,
    shares_sample_paths: bool,
    is_plugin: bool,
) -> Callable:
    """Return the loop of two rules. numba treats the closure as constant, so it inlines them and prunes branches."""
    update_sampling, select_arm, update_stopping, commit, decide = rule_steps

    def run_trial_batch(
        run: Run,
        source: RewardSource,
        sampling_arguments: tuple,
        stopping_arguments: tuple,
        rng_state: Words,
        initial_rng_states: Words,
        trial_keys: Words,
        deltas: Floats,
        shuffle: bool,
        max_pulls: int,
        is_cancelled: Integers,
        trace: Floats,
        outcomes: Outcomes,
    ) -> None:
        """Fill a row of `outcomes` per trial and δ, and a row of `trace` with each arm and reward of the last trial."""
        steps, now = Steps(update_sampling, select_arm, update_stopping, commit, decide), run.now
        for trial in range(len(trial_keys)):
            for word in range(len(rng_state)):
                rng_state[word] = initial_rng_states[trial, word]
            reset_run(run)
            seed_source(source, trial_keys[trial], shuffle)
            sampling_state = init_sampling(run, *sampling_arguments)
            for level in range(len(deltas) if shares_sample_paths else 1):
                stopping_run = replace_delta(run, deltas[level]) if shares_sample_paths else run
                stopping_state = init_stopping(stopping_run, *stopping_arguments)
                if shares_sample_paths:
                    arm = resume_trial(steps, run, sampling_state, stopping_state)
                else:
                    arm = start_trial(steps, run, sampling_state, stopping_state)
                while arm != NO_ARM and now.pulls < max_pulls and not is_cancelled[0]:
                    reward = draw_reward(source, arm, run.counts[arm])
                    if now.pulls < len(trace):
                        trace[now.pulls, 0], trace[now.pulls, 1] = source.order[arm], reward
                    arm = advance_trial(steps, run, sampling_state, stopping_state, arm, reward)
                record_outcome(run, source.order, outcomes, trial * len(deltas) + level)
                if is_plugin:  # numba frees a generator's arrays only when it returns
                    now.is_finished = 1
                    select_arm(run, sampling_state)
                    decide(run, stopping_state)
            if is_cancelled[0]:
                return

    return run_trial_batch
