# The hooks run the tool versions in uv.lock, as .ci/run does. Install them with `uv run pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: uv run --locked ruff check --fix --force-exclude
        language: unsupported
        types_or: [python, pyi, jupyter]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: uv run --locked ruff format --force-exclude
        language: unsupported
        types_or: [python, pyi, jupyter, markdown]
        require_serial: true
      - id: mypy
        name: mypy
        entry: uv run --locked mypy
        language: unsupported
        files: ^(src/|pyproject\.toml$|uv\.lock$)
        pass_filenames: false
      - id: lint-imports
        name: lint-imports
        entry: uv run --locked lint-imports
        language: unsupported
        files: ^(src/|pyproject\.toml$)
        pass_filenames: false
      - id: snakefmt
        name: snakefmt
        entry: uv run --locked snakefmt
        language: unsupported
        files: (^|/)Snakefile$|\.smk$
        require_serial: true
