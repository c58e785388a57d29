# Recipe: a voice message, spoken close to a phone and stored as Opus, with no loss.
sample_rate: 16000
steps:
  - {type: room, p: 0.7, rt60_s: {min: 0.2, max: 0.6}, distance_m: {min: 0.08, max: 0.3}}
  - {type: noise, if_bank: true, p: 0.7, in_room: true, snr_db: {mean: 20, sd: 6, min: 5},
     snr_reference: active}
  - {type: handset, response: {choice: [msin, p341]}}
  - {type: recipe, from: phone-processing}
  - {type: opus, bitrate_kbps: {min: 16, max: 32}, complexity: 5}
