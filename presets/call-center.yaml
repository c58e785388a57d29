# Recipe: a caller as a call centre records them: a fixed or mobile line, a SIP trunk, a recorder.
sample_rate: 16000
steps:
  - {type: noise, if_bank: true, p: 0.7, snr_db: {mean: 22, sd: 6, min: 5}, snr_reference: active}
  - {type: handset, response: {choice: [msin, modified_irs], weights: [3, 1]}}
  - {type: recipe, from: phone-processing}
  - type: one_of # The caller's line.
    steps:
      - type: chain
        weight: 40
        steps:
          - {type: hum, p: 0.2, snr_db: {min: 25, max: 45}}
          - {type: echo, p: 0.1, delay_ms: {min: 30, max: 250}, gain_db: {min: -35, max: -20}}
          - {type: g711, law: {choice: [mu, a]}}
      - type: amr_nb
        weight: 60
        bitrate_kbps: {choice: [5.9, 7.4, 12.2]}
        loss: {p: 0.5, rate: {min: 0.001, max: 0.005}}
  - type: one_of # The trunk.
    steps:
      - type: g711
        weight: 70
        filter: false
        loss: {p: 0.3, rate: {min: 0.001, max: 0.01}}
      - type: g729
        weight: 30
        loss: {p: 0.3, rate: {min: 0.001, max: 0.01}}
  - type: one_of # The recorder.
    steps:
      - {type: clean, weight: 60}
      - {type: gsm, weight: 25}
      - {type: g726, weight: 15}
