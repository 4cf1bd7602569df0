# Which strategies can the Tiger Task tell apart? Simulated players, with parameters from the
# priors, play as long as those of Kumar et al., each with a partner of any of the six.
format_version: 1

game: tiger
recovery:
  - &study
    name: cooperative
    context: cooperative
    players: 100
    blocks: 3
    rounds: 100
    opponent: {name: any, mix: [beta, bayes, social, pomdp, ipomdp1, ipomdp2]}
    studies: 0
  - <<: *study
    name: competitive
    context: competitive
