"""Random streams. Each trial has two: one for its arm order and rewards, and one for the rules' own randomness.

Neither depends on the algorithm, its stopping rule, δ, the tolerance or the reward model's assumption about the
noise. So trials that differ only in those are paired.
"""

import ctypes
import hashlib
import math

import numpy as np
from numpy.typing import NDArray

from goodarms.engine.instance import Instance
from goodarms.problem import Problem
from goodarms.utils.arrays import Floats, factorize_by_identity

Words = NDArray[np.uint64]
STREAM_VERSION = 2  # of the mapping from a seed to trials; run.json records it
_STATE_WORD_COUNT = 4
_KEY_PRECISION_BITS = 32  # of each number in an instance's key, relative to the largest


def create_reseedable_rng() -> tuple[np.random.Generator, Words]:
    """Return a generator and a view of its state, which compiled code overwrites to start a trial.

    Constructing a generator per trial would cost more than a short trial.
    """
    bit_generator = np.random.SFC64(0)
    # The state is four words, and then a flag for a buffered 32-bit draw. The view includes the flag, to clear it.
    words = (ctypes.c_uint64 * (_STATE_WORD_COUNT + 1)).from_address(bit_generator.ctypes.state_address)
    return np.random.Generator(bit_generator), np.ctypeslib.as_array(words)


def compute_rule_key(seed: int, problem: Problem, arm_count: int) -> bytes:
    """Return the key of the rules' stream. It excludes the means, so that a study can use the same stream."""
    parts = seed, problem.question.name, problem.question.L, problem.good, arm_count
    return hashlib.sha256(" ".join(map(str, parts)).encode()).digest()


def compute_reward_key(seed: int, problem: Problem, instance: Instance) -> bytes:
    """Return the key of the rewards' stream. It depends on the instance, but not on rounding errors in it."""
    if instance.observations is None:
        sds = np.full(len(instance), problem.rewards.unit) if instance.sds is None else instance.sds
        parts = [_quantize_values(np.append(instance.means, problem.threshold)), _quantize_values(sds)]
    else:
        samples, indices = factorize_by_identity(instance.observations)
        digests = [
            hashlib.sha256(_quantize_values(np.append(sample, problem.threshold))).digest()
            for sample in samples
        ]
        parts = [digests[index] for index in indices]
    return hashlib.sha256(compute_rule_key(seed, problem, len(instance)) + b"".join(parts)).digest()


def _quantize_values(values: Floats) -> bytes:
    # The factor π/4 keeps round numbers away from the points at which the exponent changes.
    exponent = math.frexp(np.abs(values).max() * (math.pi / 4))[1]
    return (
        np.append(np.rint(np.ldexp(values, _KEY_PRECISION_BITS - exponent)), exponent).astype("<i8").tobytes()
    )


def generate_rng_states(key: bytes, trials: range) -> Words:
    """Return the initial generator state of each trial, a row each. Philox seeks to any trial in O(1)."""
    philox = np.random.Philox(key=int.from_bytes(key[:16], "little"), counter=trials.start)
    states = np.zeros((len(trials), _STATE_WORD_COUNT + 1), np.uint64)
    states[:, :_STATE_WORD_COUNT] = philox.random_raw((len(trials), _STATE_WORD_COUNT))
    return states
