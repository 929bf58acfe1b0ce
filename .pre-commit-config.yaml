# After `pip install -e '.[dask,lint]'`, run `pre-commit install`. The hooks use the tools that CI uses.
exclude: ^(cassettes|results|tests/released/(d016746|07eeb9d))/
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff check
        entry: ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^harness/.*\.py$
        pass_filenames: false
      - id: lint-imports
        name: import-linter
        entry: lint-imports
        language: system
        files: ^harness/.*\.py$
        pass_filenames: false
