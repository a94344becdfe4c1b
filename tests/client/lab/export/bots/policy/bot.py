"""A policy, whose data is named from the working folder."""

import numpy

import dropfour

WEIGHTS = numpy.loadtxt("weights.txt")
choose = dropfour.policy_bot(lambda seen: WEIGHTS - seen["observation"].sum(axis=(0, 2)))
