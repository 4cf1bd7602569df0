# A strategy of your own, beside some built-in ones, on the simulated example.
format_version: 1

data:
  path: ../simulated_trials.csv

strategies: [nash, tom1, tom2, regret_matching.py]
recovery: {players: 50}
