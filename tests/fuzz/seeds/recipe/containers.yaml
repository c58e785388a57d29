sample_rate: 8000
steps:
  - &quiet {type: gain, gain_db: {choice: [-3, '-6']}}
  - type: some_of
    count: {min: 0, max: 2}
    steps:
      - {<<: *quiet, name: again, weight: 2}
      - {type: chain, p: 0.5, steps: [{type: g711, loss: {p: 0.1, rate: 0.2, burst: 2}}]}
