"""Counter-based random numbers: each is a function of a key and a counter, so any one is available in O(1).

The words are those of SplitMix64 (Steele et al. 2014). numpy's generators offer no such access to compiled code.
"""

import math

import numpy as np

from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.utils.arrays import Floats

_INCREMENT, _MULTIPLIER_1, _MULTIPLIER_2 = map(
    np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_LAYER_COUNT, _TAIL_START = 256, 3.6541528853610088  # of Marsaglia and Tsang's (2000) ziggurat


def _compute_layer_widths() -> Floats:
    """Cover exp(−x²/2) with rectangles of equal area. The lowest is widened by the area of the tail."""
    height = math.exp(-(_TAIL_START**2) / 2)
    area = _TAIL_START * height + math.sqrt(math.pi / 2) * math.erfc(_TAIL_START / math.sqrt(2))
    widths = [area / height, _TAIL_START]
    while len(widths) < _LAYER_COUNT:
        height += area / widths[-1]
        widths.append(math.sqrt(-2 * math.log(height)))
    # Math libraries differ in the last bits, and every seeded result depends on these values.
    return np.array([*widths, 0.0]).round(10)


_WIDTHS = _compute_layer_widths()


@jit_inline
def generate_word(key: np.uint64, counter: int) -> np.uint64:
    """Return the 64 random bits of `key` at `counter`. Unlike the operators, the ufuncs overflow without a warning."""
    word = np.add(key, np.multiply(np.uint64(counter + 1), _INCREMENT))
    word = np.multiply(word ^ (word >> np.uint64(30)), _MULTIPLIER_1)
    word = np.multiply(word ^ (word >> np.uint64(27)), _MULTIPLIER_2)
    return word ^ (word >> np.uint64(31))


@jit_inline
def convert_to_uniform(word: np.uint64) -> float:
    """Map a random word to a uniform variate in [0, 1)."""
    return float(np.int64(word >> np.uint64(11)) * 2.0**-53)


@jit_inline
def convert_to_normal(word: np.uint64) -> float:
    """Map a random word to a standard normal variate."""
    x = _propose_normal(word)
    is_inside = abs(x) < _WIDTHS[(word & np.uint64(_LAYER_COUNT - 1)) + np.uint64(1)]
    return x if is_inside else _finish_normal(word)


@jit_inline
def _propose_normal(word: np.uint64) -> float:
    return (2 * convert_to_uniform(word) - 1) * _WIDTHS[word & np.uint64(_LAYER_COUNT - 1)]


@jit_callable
def _finish_normal(word: np.uint64) -> float:
    """Handle the one proposal in 70 that may lie above the density. `word` is the key of any further words."""
    while True:
        x, layer = _propose_normal(word), np.int64(word & np.uint64(_LAYER_COUNT - 1))
        if abs(x) < _WIDTHS[layer + 1]:
            return x
        if layer == 0:
            return math.copysign(_draw_tail(word), x)
        bottom, top = math.exp(-(_WIDTHS[layer] ** 2) / 2), math.exp(-(_WIDTHS[layer + 1] ** 2) / 2)
        if bottom + convert_to_uniform(generate_word(word, 0)) * (top - bottom) < math.exp(-x * x / 2):
            return x
        word = generate_word(word, 1)


@jit_inline
def _draw_tail(key: np.uint64) -> float:
    counter = 0
    while True:
        offset = -math.log1p(-convert_to_uniform(generate_word(key, counter))) / _TAIL_START
        if -2 * math.log1p(-convert_to_uniform(generate_word(key, counter + 1))) > offset * offset:
            return _TAIL_START + offset
        counter += 2
