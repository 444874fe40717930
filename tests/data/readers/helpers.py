"""The table options and the accessor that the reader tests share."""

LONG_LAYOUT = {"arm": "arm", "value": "value"}


def get_observations(table):
    return {arm: values.tolist() for arm, values in zip(table.arms, table.observations, strict=True)}
