# Both papers at their own scale, then Kano et al.'s instances and our three studies. README.md in this directory lists every key.
seed: 0
draw_seed: 2027

experiments:
  tabata2023_fig1: &tabata2023
    question: at_least
    threshold: 0.5
    delta: 1e-16
    rewards: bernoulli
    family: spaced
    K: 100
    L: [20, 40, 60, 80]
    M: [30, 50, 70]
    algorithms:
      - tabata2023/p_tracking
      - tabata2023/c_tracking
      - tabata2023/d_tracking
      - tabata2023/thompson_cb
      - tabata2023/ugape
      - tabata2023/lucb
      - tabata2023/apt
      - tabata2023/hdoc
    trials: 100
    shuffle: false

  tabata2023_fig3:
    <<: *tabata2023
    family: two_level
    algorithms: [tabata2023/p_tracking, tabata2023/ugape, tabata2023/lucb, tabata2023/apt, tabata2023/hdoc]

  tabata2023_fig5:
    <<: *tabata2023
    K: 20
    L: [4, 8, 12, 16]
    M: [6, 10, 14]

  li2025_fig1: &li2025
    question: find_one
    threshold: 0.5
    delta: [1e-3, 1e-4]
    rewards: gaussian
    sigma: 1
    family: [all_worse, unique, one_quarter, half_good, all_good, linear]
    K: [10, 20, 30, 40, 50, 100, 150, 200]
    algorithms: [li2025/see, li2025/hdoc, li2025/lucb_g, li2025/lil_hdoc, li2025/tas, li2025/murphy]
    omit:
      - {algorithm: li2025/murphy, family: all_worse}
    trials: 1000

  li2025_tables:
    question: find_one
    threshold: 0.5
    delta: 1e-3
    rewards: gaussian
    sigma: 1
    family: [all_worse, linear, unique, one_quarter]
    K: [10, 20, 30, 40, 50]
    algorithms: li2025/apgai
    trials: 1000
    max_pulls_per_arm: 50000

  # The time to each good arm.

  kano2019_at_half: &kano2019
    question: classify
    threshold: 0.5
    rewards: bernoulli
    means:
      threshold_1: [0.1, 0.1, 0.1, 0.35, 0.45, 0.55, 0.65, 0.9, 0.9, 0.9]
      threshold_3: [0.55, 0.55, 0.55, 0.45, 0.45, 0.45, 0.45, 0.45, 0.45, 0.45]
    algorithms:
      - scout
      - hdoc
      - {name: hdoc, stopping: evalue}
      - lucb_g
      - {name: lucb_g, stopping: evalue}
      - {name: lil_hdoc, trials: 200}
      - apt
      - uniform
    trials: 1000

  kano2019_at_035:
    <<: *kano2019
    threshold: 0.35
    means: {threshold_2: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]}

  # Scout against the baselines. The errata use the first three experiments too.

  field_li:
    <<: *li2025
    algorithms:
      - {name: scout, trials: 500}
      - {name: tas, trials: 60}
      - {name: tas, stopping: evalue, trials: 60}
      - {name: d_tracking, trials: 60}
      - {name: d_tracking, stopping: evalue, trials: 60}
      - {name: apgai, stopping: evalue, trials: 60}
      - see
      - {name: see, stopping: evalue}
      - murphy
      - {name: murphy, stopping: evalue}
      - {name: hdoc, trials: 10}
      - {name: hdoc, stopping: evalue, trials: 10}
      - {name: lil_hdoc, trials: 10}
      - bracketing
      - {name: best_arm, stopping: evalue}
      - {name: best_arm, trials: 3, max_pulls_over_bound: 300}  # it never ends when the best arms tie
    omit:  # APGAI can run indefinitely on an arm whose mean equals the threshold
      - {algorithm: apgai, family: unique}
      - {algorithm: apgai, family: one_quarter}
      - {algorithm: apgai, family: half_good}
    trials: 20
    max_pulls: 1e7

  field_tabata_100: &field_tabata
    <<: *tabata2023
    family: [spaced, two_level]
    algorithms:
      - {name: scout, trials: 30}
      - {name: p_tracking, stopping: evalue, trials: 20}
      - {name: p_tracking, stopping: kaufmann_koolen}
      - {name: c_tracking, stopping: evalue, trials: 20}
      - {name: c_tracking, stopping: kaufmann_koolen}
      - {name: d_tracking, stopping: evalue, trials: 20}
      - {name: d_tracking, stopping: kaufmann_koolen}
      - {name: apt, stopping: evalue}
      - {name: hdoc, stopping: evalue}
    trials: 5

  field_tabata_20:
    <<: *field_tabata
    family: spaced
    K: 20
    L: [4, 8, 12, 16]
    M: [6, 10, 14]
    trials: 20

  # Many instances with few trials each: instances differ far more than trials do.
  # The rules whose every pull costs O(K) get a lower cap, which can only lower their means.
  random_find_one:
    question: find_one
    random: {instances: 64}
    algorithms:
      - {name: scout, trials: 20}
      - see
      - hdoc
      - lucb_g
      - lil_hdoc
      - apt
      - {name: apgai, trials: 10}
      - uniform
      - tas
      - {name: d_tracking, stopping: glr}
      - {name: d_tracking, stopping: evalue, trials: 10}
      - murphy
      - bracketing
      - {name: best_arm, stopping: own, trials: 1, max_pulls_over_bound: 100}
      - {name: best_arm, stopping: evalue}
      - {name: sticky_tas, trials: 1, max_pulls_over_bound: 20}
    every_stop: true
    trials: 3
    max_pulls: 2e6

  random_at_least:
    question: at_least
    random: {instances: 48}
    algorithms:
      - {name: scout, trials: 5}
      - apt
      - hdoc
      - uniform
      - {name: p_tracking, stopping: evalue, trials: 2, max_pulls_over_bound: 10}
      - {name: thompson_cb, trials: 2, max_pulls_over_bound: 10}
      - {name: c_tracking, stopping: evalue, max_pulls_over_bound: 20}
      - {name: d_tracking, stopping: evalue, max_pulls_over_bound: 20}
      - {name: d_tracking, stopping: kaufmann_koolen}
      - {name: lucb, max_pulls_over_bound: 20}
      - {name: ugape, max_pulls_over_bound: 20}
    every_stop: true
    trials: 2
    max_pulls: 2e6

  random_find: &random_naming
    question: find
    random: {instances: 48, largest_bound: 2e4}
    algorithms: [{name: scout, trials: 10}, hdoc, lucb_g, lil_hdoc, apt, uniform]
    every_stop: true
    trials: 3
    max_pulls: 1e7

  random_classify:
    <<: *random_naming
    question: classify

  # The models that estimate each arm's variance. Every baseline uses their e-values, with the stopping rule `evalue`.

  spread_normal_find_one: &spread_find_one
    question: find_one
    random: &normal_instances {instances: 32, model: normal, K: [2, 200], gap: [0.05, 4], largest_bound: 1e4}
    algorithms:
      - {name: scout, trials: 20}
      - {name: d_tracking, stopping: evalue}
      - {name: apgai, stopping: evalue}
      - {name: hdoc, stopping: evalue}
      - {name: murphy, stopping: evalue}
      - uniform
    trials: 6
    max_pulls: 3e5

  spread_bounded_find_one:
    <<: *spread_find_one
    random: &bounded_instances {<<: *normal_instances, model: bounded}

  spread_normal_find: &spread_find
    <<: *spread_find_one
    question: find
    algorithms: [{name: scout, trials: 10}, {name: hdoc, stopping: evalue}, {name: lucb_g, stopping: evalue}, uniform]

  spread_bounded_find: {<<: *spread_find, random: *bounded_instances}

  spread_bounded_at_least:
    question: at_least
    random: *bounded_instances
    algorithms:
      - {name: scout, trials: 6}
      - {name: d_tracking, stopping: evalue}
      - {name: p_tracking, stopping: evalue, trials: 2, max_pulls_over_bound: 30}
      - {name: hdoc, stopping: evalue}
      - uniform
    trials: 3
    max_pulls: 1e5

  # The cost of estimating a variance that could have been given.

  price_normal:
    <<: *li2025
    sigma: null
    sd: 1
    algorithms: scout
    omit: []
    trials: 100

  price_coins: &price_coins
    question: find_one
    threshold: 0.5
    delta: [0.05, 1e-6]
    rewards: bernoulli
    family: [spaced, two_level]
    K: [4, 20, 100]
    M: [0, 2]
    algorithms: scout
    trials: 300

  price_bounded: {<<: *price_coins, rewards: bounded, bounds: [0, 1]}

  # Errata

  errata_threshold:
    question: at_least
    L: 1
    threshold: 0.5
    delta: [0.1, 0.01, 1e-4, 1e-8, 1e-16]
    rewards: bernoulli
    family: near_miss
    K: [2, 5, 10, 20, 50, 100, 200]
    algorithms: tabata2023/p_tracking
    trials: 100
    max_pulls_per_arm: 200

  # Guarantees. With a tolerance, every trial should end long before the cap.

  tolerant_classify: &tolerant
    question: classify
    threshold: 0.5
    tolerance: 0.1
    delta: [0.1, 0.3]
    rewards: bernoulli
    arms:
      under_the_band: [{count: 10, mean: 0.399}]
      over_the_band: [{count: 3, mean: 0.601}, {count: 3, mean: 0.1}]
      around_the_band: &around [{count: 2, mean: 0.399}, {count: 4, mean: 0.5}, {count: 2, mean: 0.601}]
    algorithms: [scout, hdoc, apt]
    every_stop: true
    trials: 400
    max_pulls: 1e6

  tolerant_find: {<<: *tolerant, question: find, L: 3}
  tolerant_find_one: {<<: *tolerant, question: find_one}
  tolerant_at_least: {<<: *tolerant, question: at_least, L: 3}

  tolerant_classify_normal: &tolerant_normal
    <<: *tolerant
    rewards: gaussian
    sigma: 0.5
    arms: {normal_around_the_band: *around}

  tolerant_find_normal: {<<: *tolerant_normal, question: find, L: 3}
  tolerant_find_one_normal: {<<: *tolerant_normal, question: find_one}
  tolerant_at_least_normal: {<<: *tolerant_normal, question: at_least, L: 3}

  # Without one, a right answer on these would take far longer than the cap.

  fool_find_one:
    question: find_one
    threshold: 0.5
    delta: [0.1, 0.3]
    rewards: gaussian
    sigma: 1
    arms:
      just_under: [{count: 20, mean: 0.49}]
      just_enough: [{mean: 0.51}, {count: 19, mean: -1}]
    algorithms: &for_find_one
      [scout, see, tas, d_tracking, sticky_tas, murphy, apt, hdoc, lucb_g, lil_hdoc, apgai, bracketing, best_arm, uniform]
    every_stop: true
    trials: 400
    max_pulls: 10000

  fool_find_one_skewed:
    question: find_one
    threshold: 0.1
    delta: [0.1, 0.3]
    rewards: bounded
    bounds: [0, 1]
    arms:
      skewed_just_under:
        - &skewed_bad {count: 10, values: [0, 0.9, 1], repeats: [36, 1, 3]}  # mean 0.0975
      skewed_just_enough:
        - &skewed_good {values: [0, 0.1, 1], repeats: [35, 1, 4]}  # mean 0.1025
        - {count: 2, values: 0}
    algorithms: *for_find_one
    every_stop: true
    trials: 400
    max_pulls: 5000

  fool_at_least:
    question: at_least
    L: 3
    threshold: 0.5
    delta: [0.1, 0.3]
    rewards: bernoulli
    arms:
      one_short: [{count: 2, mean: 0.9}, {count: 18, mean: 0.495}]
      just_enough: [{count: 3, mean: 0.505}, {count: 7, mean: 0.05}]
    algorithms:
      [scout, p_tracking, c_tracking, d_tracking, thompson_cb, ugape, lucb, apt, hdoc, uniform, tabata2023/p_tracking]
    every_stop: true
    trials: 400
    max_pulls: 3000

  # Far enough from the threshold for every trial to end, so that no cap censors an error.
  fool_at_least_to_the_end:
    question: at_least
    L: 2
    threshold: 0.5
    delta: 0.1
    rewards: bernoulli
    arms:
      none_finishing: [{count: 20, mean: 0.4}]
      one_short_finishing: [{count: 1, mean: 0.9}, {count: 19, mean: 0.4}]
    algorithms: [scout, p_tracking, tabata2023/p_tracking]
    every_stop: true
    trials: 100

  fool_at_least_skewed:
    question: at_least
    L: 3
    threshold: 0.1
    delta: [0.1, 0.3]
    rewards: bounded
    bounds: [0, 1]
    arms:
      skewed_one_short: [{count: 2, values: 1}, *skewed_bad]
      skewed_just_enough: [{<<: *skewed_good, count: 3}, {count: 2, values: 0}]
    algorithms: [scout, p_tracking, c_tracking, d_tracking, thompson_cb, ugape, lucb, apt, hdoc, uniform]
    every_stop: true
    trials: 400
    max_pulls: 3000

  # Rare large values, and sds from 0.01 to 100. Each mean is 1% of its sd, or less, from the threshold.

  fool_rare_find_one: &fool_rare
    question: find_one
    threshold: 0.1
    delta: [0.1, 0.3]
    rewards: bounded
    bounds: [0, 1]
    arms:
      rare_highs: [{values: [0.0913, 1], repeats: [99, 1]}, {values: 0}]  # mean 0.1004
      rare_lows: [{count: 5, values: [0, 0.10095], repeats: [1, 99]}]  # mean 0.09994
    algorithms: [scout, uniform, {name: hdoc, stopping: evalue}]
    trials: 400
    max_pulls: 3000

  fool_rare_at_least: {<<: *fool_rare, question: at_least, L: 1}

  fool_sds_find_one: &fool_sds
    question: find_one
    threshold: 0
    delta: [0.1, 0.3]
    rewards: gaussian
    sd: [0.01, 0.1, 1, 10, 100]
    means:
      sds_just_under: [-0.0001, -0.001, -0.01, -0.1, -1]
      sds_just_enough: [-0.1, -1, -10, -100, 1]
    algorithms: [scout, uniform, {name: hdoc, stopping: evalue}]
    trials: 400
    max_pulls: 3000

  fool_sds_at_least: {<<: *fool_sds, question: at_least, L: 1}

  small_delta_at_least:
    question: at_least
    L: 2
    threshold: 0.5
    delta: &falling [0.1, 0.01, 1e-4, 1e-8, 1e-16, 1e-40, 1e-100]
    rewards: bernoulli
    means:
      positive: [0.2, 0.35, 0.65, 0.7, 0.8]
      negative: [0.1, 0.2, 0.3, 0.35, 0.7]
    algorithms: [scout, p_tracking, tabata2023/p_tracking, uniform]
    every_stop: true
    trials: 200

  small_delta_find_one:
    question: find_one
    threshold: 0.5
    delta: *falling
    rewards: gaussian
    sigma: 1
    means:
      positive: [-0.2, 0.1, 0.3, 0.7, 1]
      negative: [-0.5, -0.3, -0.2, 0, 0.1]
    algorithms: [scout, see, tas, d_tracking, murphy, hdoc, uniform]
    trials: 200

  # Appendix A.3 of Li and Cheung. HDoC sticks with a probability below δ, so δ is large.
  constant_arm:
    question: find_one
    threshold: 0.5
    delta: [0.9, 0.3]
    rewards: gaussian
    sigma: 1
    arms:
      constant_arm: [{normal: [0.65, 1]}, {values: 0.5}]
    algorithms: [scout, see, hdoc, lil_hdoc, {name: apgai, trials: 200}]
    trials: 5000
    max_pulls: 1e6
