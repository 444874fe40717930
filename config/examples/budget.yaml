# The error of the best guess against the budget: goodarms run --configfile config/examples/budget.yaml
experiments:
  budget:
    question: find_one
    threshold: 0.5
    rewards: gaussian
    sigma: 1
    means: [0.1, 0.2, 0.3, 0.4, 0.45, 0.7]
    algorithms: [scout, apgai, apt, uniform]
    max_pulls: [25, 50, 100, 200, 400, 800]
    trials: 1000
