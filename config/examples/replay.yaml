# How many measurements would data like these need? goodarms run --configfile config/examples/replay.yaml
experiments:
  replay:
    question: find_one
    threshold: 75
    delta: [0.05, 0.001]
    rewards: bounded
    bounds: [0, 100]
    table: {file: glue.csv, arm: glue, value: strength}  # invented data
    algorithms: [scout, see, uniform]
    trials: 200
