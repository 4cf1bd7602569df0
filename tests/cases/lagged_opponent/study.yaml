data:
  path: input.csv
  columns: {subject: id, block: game, round: period, action: choice, previous_opponent_action: last.other}
game: {actions: [c, d], payoffs: [[3, 0], [5, 1]]}
recovery: false
