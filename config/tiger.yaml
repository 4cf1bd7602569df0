# A simulated Tiger Task of the size of Kumar et al.: 15 cooperating and 14 competing pairs, with
# three blocks of 100 steps. All hold the social belief, and their half-widths are drawn around
# 0.40 in cooperation and 0.33 in competition. Apart from recovery, these are the defaults.
format_version: 1

data:
  path: simulated_tiger.parquet

game: tiger
tiger:
  rules: experiment
strategies: [beta, bayes, social, pomdp, ipomdp1, ipomdp2]

hierarchy:                      # the paper's comparisons; `hierarchy: false` skips them
  fits:
    - {beliefs: beta}
    - {beliefs: [bayes, social], models: [1, 2, 3, 4, 5]}

recovery:
  players: 30
