# A sweep of your own algorithm, beside the baselines: goodarms run --configfile config/examples/top_two.yaml
experiments:
  top_two:
    question: find_one
    threshold: 0.5
    delta: 0.01
    rewards: gaussian
    sigma: 1
    family: linear
    K: [10, 40]
    algorithms:
      - name: top_two.py  # the path starts from this file's directory
        params: {beta: [0.1, 0.4, 0.7, 0.95]}
        label: Top two
      - scout
      - {name: d_tracking, stopping: evalue}
    trials: 200
