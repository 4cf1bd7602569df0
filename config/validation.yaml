# The validation of de Weerd, Diepgrond & Verbrugge (section 4.1), with simulated players throughout.
# The paper gives neither lengths nor the agents' parameters: docs/validation.md says what stands in.
format_version: 1

adequacy: false  # the paper simulates no challengers

game: matching_pennies          # payoffs of 0 and 1, which matters to the Bayesian agents

recovery:
  - name: confederate
    generators: {strategy: other_regarding, parameters: {reply_rate: 1}, name: confederate}
    opponent: &people
      name: people
      mix: [nash, biased, other_regarding, self_regarding, tom0, tom1, tom2, tom3, tom4]
    rounds: [12, 24]            # half of the confederates take each role
    evidence: &all_kinds [marginal, bic, max_likelihood]
    opponent_confidence: &both_readings [highest, first]

  - name: agents
    generators:
      - {strategy: biased, parameters: {bias: 0.65}, name: biased 65%}
      - bayes_tom0
      - bayes_tom1
      - bayes_tom2
    parameters: &usual {log_volatility: -2, log_temperature: -1, bias: 0}
    opponent: *people
    rounds: 60
    evidence: *all_kinds
    opponent_confidence: *both_readings

  # Why is the Bayesian 2-ToM agent not recovered? One thing changes in each of these.
  - name: other opponents
    generators: &bayesian [bayes_tom0, bayes_tom1, bayes_tom2]
    parameters: *usual
    opponent:
      - nash
      - {strategy: tom0, parameters: &sharp {learning_speed: 0.3, temperature: 0.2}, name: tom0}
      - {strategy: tom1, parameters: *sharp, name: tom1}
      - {strategy: bayes_tom1, parameters: *usual, name: bayes_tom1}
    rounds: 60

  - name: less noise
    generators: *bayesian
    parameters:
      - {log_volatility: -2, log_temperature: -2, bias: 0}
      - {log_volatility: -2, log_temperature: -4, bias: 0}
    opponent: *people
    rounds: 60

  - name: more rounds
    generators: *bayesian
    parameters: *usual
    opponent: *people
    rounds: [240, 600]

  # And all three at once, against an opponent who really is of order 1.
  - name: all at once
    generators: *bayesian
    parameters: &cold {log_volatility: -2, log_temperature: -4, bias: 0}
    opponent:
      - {strategy: tom1, parameters: *sharp, name: tom1}
      - {strategy: bayes_tom1, parameters: *cold, name: bayes_tom1}
    rounds: [60, 600]
