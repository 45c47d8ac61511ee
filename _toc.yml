format: jb-book
root: book/intro
parts:
  - caption: Before you start
    chapters:
      - file: book/refresher
  - caption: I. Adaptive resonance
    numbered: true
    chapters:
      - file: book/art
      - file: book/art-stability
  - caption: II. Preparing the inputs
    numbered: true
    chapters:
      - file: book/pca
      - file: book/normalization
  - caption: III. Improving training
    numbered: true
    chapters:
      - file: book/networks
      - file: book/weight-decay
      - file: book/early-stopping
      - file: book/committees
  - caption: IV. Judging a network
    numbered: true
    chapters:
      - file: book/validation
      - file: book/criteria
  - caption: V. Networks today
    numbered: true
    chapters:
      - file: book/classification
      - file: book/large-networks
  - caption: VI. Your own data
    numbered: true
    chapters:
      - file: book/your-data
  - caption: After the course
    chapters:
      - file: book/review
  - caption: Reference
    chapters:
      - file: book/notation
      - file: book/api
      - file: book/teaching
      - file: book/references
