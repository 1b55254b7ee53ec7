"""What the dice mean: dice, rulesets, the three systems and exact odds."""
