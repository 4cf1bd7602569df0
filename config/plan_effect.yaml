# How many subjects and rounds find a difference between two groups? Run it with `tomfit plan`.
format_version: 1

game: matching_pennies

plan:
  question: [parameter_effect, theory_of_mind_effect]

  # Patients learn more slowly. Each player's temperature is drawn from the prior.
  effect: {strategy: tom1, parameter: learning_speed, means: [0.5, 0.35], sd: 0.15}

  # 30% of the younger group use theory of mind, and 60% of the older.
  population: {tom1: 0.3, tom0: 0.35, nash: 0.35}
  other_population: {tom1: 0.6, tom0: 0.2, nash: 0.2}

  rounds: [40, 120]
  subjects: [20, 40, 80]        # in each group
