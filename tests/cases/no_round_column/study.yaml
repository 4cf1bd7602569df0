data:
  path: input.csv
  columns: {round: null}
game: matching_pennies
recovery: false
