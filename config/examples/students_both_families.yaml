# The students and their bots, fitted with the paper's nine strategies and with Bayesian theory of
# mind. students.yaml says where the data is published.
format_version: 1

data:
  path: ../../../shared/data/students/CogSci19_MatchingPennies_TOM_data.csv
  columns:
    subject: participant.code
    round: trial
    action: decision
    opponent_action: tom_decision
    role: player_role
    payoff: player_payoff
    block: Framing
    condition: tom_level
  roles: {0: matcher, 1: mismatcher}
  players: [subject, opponent]

# The bots played for +1 and -1, and Bayesian theory of mind takes payoffs as they are.
game:
  actions: {matcher: [0, 1], mismatcher: [0, 1]}
  payoffs:
    matcher: [[1, -1], [-1, 1]]
    mismatcher: [[-1, 1], [1, -1]]

strategies:
  [nash, biased, other_regarding, self_regarding, tom0, tom1, tom2, tom3, tom4,
   bayes_tom0, bayes_tom1, bayes_tom2, bayes_tom3]

recovery: false
