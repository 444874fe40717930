"""Run the experiments of a config, and produce tidy tables, figures and a report."""
