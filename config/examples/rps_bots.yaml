# 217 people play 300 rounds of rock-paper-scissors against seven bots, none of which has theory of
# mind. Each bot follows a one-line rule 90% of the time.
#
# Brockbank & Vul (2024), "Repeated rock, paper, scissors play reveals limits in adaptive sequential
# behavior", Cognitive Psychology 151, 101654. The data (CC0) is not part of tomfit. It is published
# on GitHub, in erik-brockbank/rps-bot-manuscript-public at commit 6ea5696, as
# data/rps_v2_data.RData. Reshape it to a row for each round, with the columns below.
format_version: 1

data:
  path: ../../../shared/data/rps_bots/rounds.csv
  columns:
    subject: participant
    group: bot
    round: round
    action: human_move
    opponent_action: bot_move
  missing: [none]
  players: [subject, opponent]

game:
  actions:
    person: [rock, paper, scissors]
    bot: [rock, paper, scissors]
  payoffs:
    person: [[0, -1, 3], [3, 0, -1], [-1, 3, 0]]
    bot: [[0, -1, 3], [3, 0, -1], [-1, 3, 0]]

# To see who changes strategy, add this. docs/switching.md has the results.
# switching: {challengers: true}
