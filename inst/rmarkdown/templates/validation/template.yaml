name: Validation report
description: >
  Discrimination, calibration, drift, cost and reasons of a two-class risk model, on rows that
  follow those on which it was developed.
create_dir: false
