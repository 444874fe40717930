"""Li and Cheung (2025), Near Optimal Non-asymptotic Sample Complexity of 1-Identification."""
