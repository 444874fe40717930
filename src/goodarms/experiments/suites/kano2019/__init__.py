"""Kano et al. (2019), Good Arm Identification via Bandit Feedback: the time to each good arm."""
