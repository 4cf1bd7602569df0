# What `tomfit plan` runs when given no config: a study of matching pennies, before any data exists.
format_version: 1

game: matching_pennies

plan:
  question: [leader, theory_of_mind, groups]
  # The shares that you expect. Each player's parameters are drawn from the priors.
  population: {tom1: 0.5, tom0: 0.2, nash: 0.2, self_regarding: 0.1}
  other_population: {tom1: 0.1, tom0: 0.4, nash: 0.4, self_regarding: 0.1}  # for `groups`

  # The designs to choose from.
  opponent: [nash, tom0, tom1]
  rounds: [20, 60, 200]
  subjects: [10, 20, 40, 80]    # in each group

  power: 0.8
  false_alarm: 0.05
