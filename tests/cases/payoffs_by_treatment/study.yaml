data:
  path: input.csv
  columns: {payoff: payoff}
game:
  actions: [c, d]
  payoffs: [[3, 0], [5, 1]]
  payoffs_by: {group: {high: [[4.5, 0], [5, 1]]}}
recovery: false
