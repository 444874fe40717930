"""A test on real measurements. Its state is the replay of an event log.

`Study` validates a call and appends events. `StudyState` applies each to the arms' totals, to the scheduler, which
runs the algorithm's rules, and to the `DecisionEvaluator`, which turns what they prove into the verdict.
"""
