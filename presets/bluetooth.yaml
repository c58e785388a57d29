# Recipe: a mobile call through a Bluetooth headset, on mSBC or LC3, with loss on its link.
sample_rate: 16000
steps:
  - {type: noise, if_bank: true, p: 0.7, snr_db: {mean: 18, sd: 6, min: 5}, snr_reference: active}
  - {type: handset, response: msin}
  - {type: recipe, from: phone-processing}
  - type: one_of
    steps:
      - {type: msbc, weight: 80, loss: {p: 0.4, rate: {min: 0.002, max: 0.03}, burst: 2}}
      - {type: lc3, weight: 20, loss: {p: 0.4, rate: {min: 0.002, max: 0.03}, burst: 2}}
  - {type: recipe, from: mobile-network}
