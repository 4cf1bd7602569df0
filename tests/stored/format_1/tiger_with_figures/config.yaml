# Simulated players.
format_version: 1
data: {path: trials.csv}
game: tiger
tiger: {rules: experiment, beliefs: {partner_opens: 0.2}, planners: {horizon: 2}}
strategies: [social, ipomdp1]
hierarchy: {fits: {beliefs: social}, chains: 2, draws: 50, warmup: 50}
recovery: false
seed: 3
