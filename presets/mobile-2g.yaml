# Recipe: a 2G mobile call, AMR or GSM full rate over the radio, then A-law in the core network.
sample_rate: 16000
steps:
  - {type: noise, if_bank: true, p: 0.7, snr_db: {mean: 22, sd: 6, min: 5}, snr_reference: active}
  - {type: handset, response: msin}
  - {type: recipe, from: phone-processing}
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
