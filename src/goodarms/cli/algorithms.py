"""`goodarms algorithms`."""

import goodarms as ga
from goodarms.cli.options import JsonOption
from goodarms.cli.terminal import print_json, print_line, print_table


def list_algorithms(as_json: JsonOption = False) -> None:
    """List the algorithms, with what each supports and guarantees."""
    algorithms = ga.algorithms()
    if as_json:
        print_json({"algorithms": algorithms.to_dict("records")})
        return
    columns = ["name", "questions", "rewards", "stopping", "parameters", "source"]
    for guarantee, group in algorithms.groupby("guarantee", sort=False):
        print_line(f"Guarantee: {guarantee}")
        print_table(columns, group[columns].to_numpy().tolist(), text_column_count=len(columns))
        print_line()
