# Simulated players.
format_version: 1
data: {path: trials.csv}
game: matching_pennies
strategies: [nash, self_regarding, tom1]
confidence_update: every_order
learning_carries_over: true
adequacy: true
effects:
  - {by: [group, score], reference: {group: young}}
  - {by: condition, strategy: tom1}
switching: true
recovery: {players: 10, studies: 5, switchers: [{strategy: [nash, tom1], switch_at: 11}]}
plan: {question: leader, population: {tom1: 3, nash: 1}, rounds: 10, subjects: 4, players: 20, studies: 10}
report: {regressors: [best, switching]}
seed: 3
