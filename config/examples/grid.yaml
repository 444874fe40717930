# A grid over K, L and δ: goodarms run --configfile config/examples/grid.yaml
experiments:
  grid:
    question: at_least
    threshold: 0.5
    rewards: bernoulli
    family: two_level
    M: 5
    K: [10, 30]
    L: [2, 5, 8]
    delta: [0.05, 1e-6]
    algorithms: [scout, p_tracking, uniform]
    trials: 50
