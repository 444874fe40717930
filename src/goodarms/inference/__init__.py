"""Anytime-valid inference on the standard scale: e-processes, rejection boundaries, pooling, confidence sequences."""
