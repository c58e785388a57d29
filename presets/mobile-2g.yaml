# Recipe: a 2G mobile call, AMR or GSM full rate over the radio, then A-law in the core network.
sample_rate: 16000
steps:
  - {type: equalizer, max_gain_db: 4}
  - {type: level, level_dbov: {min: -32, max: -20}}
  - type: one_of
    steps:
      - type: amr_nb
        weight: 85
        bitrate_kbps: {choice: [4.75, 5.9, 7.4, 12.2]}
        dtx: {choice: [true, false]}
        loss: {p: 0.5, rate: {min: 0.005, max: 0.03}, burst: {min: 1, max: 3}}
      - type: gsm
        weight: 15
        loss: {p: 0.5, rate: {min: 0.005, max: 0.03}, burst: {min: 1, max: 3}}
  - {type: g711, law: a, filter: false}
