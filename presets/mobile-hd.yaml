# Recipe: an HD Voice or VoLTE call, AMR-WB from end to end, with up to 1% of frames lost.
sample_rate: 16000
steps:
  - {type: noise, if_bank: true, p: 0.7, snr_db: {mean: 22, sd: 6, min: 5}, snr_reference: active}
  - {type: handset, response: {choice: [msin, p341], weights: [4, 1]}}
  - {type: recipe, from: phone-processing}
  - type: amr_wb
    bitrate_kbps: {choice: [6.6, 8.85, 12.65, 23.85]}
    dtx: {choice: [true, false]}
    loss: {p: 0.5, rate: {min: 0.001, max: 0.01}}
