import pandas as pd
from experiments.suites.summary_rows import create_cells

from goodarms.experiments.suites.errata.conclusions import tabulate_conclusions


def test_tabulate_conclusions_evaluates_published_and_corrected_forms_separately():
    means = {("li2025/see", "own"): 200, ("li2025/tas", "li_glr"): 300, ("tas", "glr"): 100}
    cells = pd.concat([create_cells(*pair, [mean], family="all_good", K=200) for pair, mean in means.items()])
    data = tabulate_conclusions(cells).data
    assert data.loc[data["cells"] > 0, "verdict"].tolist() == ["holds", "fails"]
