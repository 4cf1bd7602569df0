# Would this design detect players who switch? All are simulated, so it needs no data.
format_version: 1
game: matching_pennies
strategies: [nash, biased, other_regarding, self_regarding, tom0, tom1, tom2]
adequacy: false

recovery:
  rounds: [60, 200]
  opponent: nash
  players: 200
  studies: 0                        # No simulated groups.
  # Steady players of each strategy come too, and give the false alarms.
  switchers:
    - strategy: [self_regarding, tom1]
      switch_at: 31                 # The first round of tom1.
    - name: reverses her bias
      strategy:
        - {strategy: biased, parameters: {bias: 0.25}}
        - {strategy: biased, parameters: {bias: 0.75}}
      switch_at: 31
    - switch_rate: 0.01             # Among all the strategies.
