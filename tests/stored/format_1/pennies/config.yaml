# Simulated players.
format_version: 1
data: {path: trials.csv, columns: {round: trial}}
game: matching_pennies
strategies: [nash, self_regarding, tom1]
priors: {temperature: {log_uniform: [0.05, 2]}}
bms: {prior: 1/K}
recovery: {players: 10, studies: 5}
plan: {question: leader, population: {tom1: 3, nash: 1}, rounds: 10, subjects: 4, players: 20, studies: 10}
report: {regressors: best}
execution: {job_rounds: 100000}
seed: 3
