# Snakemake is not on conda-forge, so conda supplies Python and pip takes the rest from pyproject.toml.
name: goodarms
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  # clevercsv and immutables have no wheels for Python 3.15.
  - c-compiler
  - pip
  - pip:
      - --editable .
