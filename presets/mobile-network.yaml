# Recipe: a mobile leg with no phone before it: AMR-WB, or AMR and then A-law.
sample_rate: 16000
steps:
  - type: one_of
    steps:
      - {type: amr_wb, weight: 60, bitrate_kbps: {choice: [12.65, 23.85]},
         loss: {p: 0.5, rate: {min: 0.001, max: 0.01}}}
      - type: chain
        weight: 40
        steps:
          - {type: amr_nb, bitrate_kbps: {choice: [7.4, 12.2]},
             loss: {p: 0.5, rate: {min: 0.001, max: 0.005}}}
          - {type: g711, law: a, filter: false}
