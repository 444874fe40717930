"""One subpackage for each paper that the pipeline reproduces, and for each set of our own experiments."""
