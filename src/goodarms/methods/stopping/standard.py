"""The stopping options whose proofs hold under any sampling rule."""

from goodarms.methods.stopping.elimination import RADIUS
from goodarms.methods.stopping.evalue_per_arm import EVALUE_PER_ARM, EVALUE_UNPOOLED
from goodarms.methods.stopping.evalue_pooled import EVALUE_POOLED
from goodarms.methods.stopping.glr import GLR
from goodarms.methods.stopping.kaufmann_koolen import KAUFMANN_KOOLEN

STANDARD_STOPPING_OPTIONS = (EVALUE_POOLED, KAUFMANN_KOOLEN, GLR, EVALUE_PER_ARM, EVALUE_UNPOOLED, RADIUS)
