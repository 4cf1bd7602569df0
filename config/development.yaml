# Does theory of mind grow with age? These 120 children, aged 3 to 9, are simulated: the log-odds of
# reasoning about the other rise by 0.8 a year, and their language changes nothing.
format_version: 1

data:
  path: simulated_children.csv
  role: matcher

game: matching_pennies

effects:
  by: [age, language]           # headings of the table; each is adjusted for the other
  # strategy: tom1              # would ask about its parameters instead
