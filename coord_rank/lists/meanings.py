"""The readings that a list can have."""

EACH = "each"  # what is said holds of each conjunct
RESPECTIVELY = "respectively"  # it holds of each, in step with another list
TOGETHER = "together"  # it holds of them jointly: a group, a total, a condition
ALTERNATIVES = "alternatives"  # it holds of one or another
EXCLUDED = "excluded"  # a conjunct is ruled out
NAME = "name"  # a name or a fixed expression
DEPENDENT = "dependent"  # it holds of each, but a conjunct cannot be read without the others
READINGS = (EACH, RESPECTIVELY, TOGETHER, ALTERNATIVES, EXCLUDED, NAME, DEPENDENT)
ASSERTED = (EACH, RESPECTIVELY)
