"""Tabata et al. (2023), Posterior Tracking Algorithm for Classification Bandits."""
