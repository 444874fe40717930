"""Convert columns to per-arm arrays: one module per table layout, and the averaging of blocks."""
