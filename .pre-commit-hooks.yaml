- id: ltsym-check
  name: ltsym check
  description: Check each displayed step of LaTeX and Markdown notes.
  entry: ltsym check
  language: python
  files: (?i)\.(tex|ltx|md|markdown|qmd|rmd|ipynb)$
  require_serial: true  # ltsym uses every core itself
- id: ltsym-build-check
  name: ltsym build --check
  description: Fail if the results that documents ask for are stale.
  entry: ltsym build --check
  language: python
  pass_filenames: false  # a result also depends on macros, settings and data in other files
  always_run: true
