# 47 students play matching pennies against Bayesian 0-, 1- and 2-ToM bots.
#
# Waade, Enevoldsen, Vermillet, Simonsen & Fusaroli (2022), "Introducing tomsup", Behavior Research
# Methods. The data (Apache-2.0) is not part of tomfit. It is published on GitHub, in
# KennethEnevoldsen/tomsup at commit 67c60e7, under papers/introducing_tomsup/experiment_analysis/.
# Download it, unedited, and point `path` at it.
format_version: 1

data:
  path: ../../../shared/data/students/CogSci19_MatchingPennies_TOM_data.csv
  columns:
    subject: participant.code
    round: trial
    action: decision
    opponent_action: tom_decision
    role: player_role
    payoff: player_payoff       # checked against the game, which would reveal swapped roles
    block: Framing              # the bot starts afresh in each
    condition: tom_level        # the bot's order of theory of mind
  roles: {0: matcher, 1: mismatcher}
  players: [subject, opponent]

game: matching_pennies
