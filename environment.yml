name: svm-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - nodejs>=20  # only for building the book
  - pip
  - pip:
      - -e .
