# From the checkout: conda env create --file environment.yml
name: tomfit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - dask-core>=2025.1
  - jinja2>=3.1
  - matplotlib-base>=3.9
  - numba>=0.61,<0.69
  - numpy>=2.0
  - openpyxl>=3.1
  - packaging<26  # Snakemake's limit; pip cannot lower a package that conda installed
  - pandas>=2.2
  - pyarrow>=17
  - pydantic>=2.9
  - scipy>=1.14
  - pip
  - pip:
      # conda-forge has no Snakemake. This installs it, with whatever else pyproject.toml asks for.
      - --editable .[tiger,r]
