# Every output from a twentieth of the trials, marked as reduced. A full run later builds on these trials.
trial_fraction: 0.05

# These have too few trials to cut, so they get fewer and smaller instances.
experiments:
  random_find_one: &small_random
    random: {instances: 8, K: [2, 100], largest_bound: 3000}
    max_pulls: 2e5
  random_at_least: *small_random
  random_find: *small_random
  random_classify: *small_random
  spread_normal_find_one: *small_random
  spread_bounded_find_one: *small_random
  spread_normal_find: *small_random
  spread_bounded_find: *small_random
  spread_bounded_at_least: *small_random
