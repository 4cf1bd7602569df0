# The bundled example. Its 20 subjects are simulated: 14 reason one order deeper than the opponent
# they face, and 6 flip coins. Apart from `players`, the values shown are the defaults.
format_version: 1

data:
  path: simulated_trials.csv    # a file, a pattern or a list; relative to this config
  players: [subject, opponent]  # whose moves to explain

game: matching_pennies
strategies: [nash, biased, other_regarding, self_regarding, tom0, tom1, tom2, tom3, tom4]

tolerance: 0.05                 # each log-evidence is refined to this estimated error, in nats

bms:
  prior: 1.0                    # for the table `frequencies`: 1 as in SPM, 1/K as in VBA

adequacy: true                  # also fit mindless challengers, and say if they do better

recovery:                       # `recovery: false` skips it
  players: 200                  # simulated for each strategy
  opponent: fitted              # strategies fitted to the recorded opponents; or name one

seed: 0
