# 7 people play matching pennies against a computer, with one BIDS event file for each.
#
# Appelhoff, Sauer & Gill (2018), "Matching Pennies: A Brain Computer Interface Implementation
# Dataset", doi:10.17605/OSF.IO/CJ2DR. The data (PDDL 1.0) is not part of tomfit. It is published on
# GitHub, in bids-standard/bids-examples at commit ca54a02, under eeg_matchingpennies/. For a
# download of that, set `path` to eeg_matchingpennies/sub-{subject}/eeg/*_events.tsv.
#
# In stage 1 the computer plays at random. In stages 2 and 3 it reads the current move from the EEG,
# so no strategy is true of it there.
format_version: 1

data:
  path: ../../../shared/data/bids/sub-{subject}_task-matchingpennies_events.tsv
  columns:
    round: trial
    action: hand_raised
    opponent_action: bci_prediction
    condition: stage
  actions: {left: 0, right: 1}
  role: mismatcher
  players: [subject, opponent]

game: matching_pennies
