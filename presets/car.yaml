# Recipe: a hands-free call from a car: a small dry cabin, road noise, then Bluetooth.
sample_rate: 16000
steps:
  - {type: room, rt60_s: {min: 0.05, max: 0.12}, distance_m: {min: 0.3, max: 0.8},
     length_m: 2.6, width_m: 1.5, height_m: 1.2}
  - {type: colored_noise, color: brown, snr_db: {mean: 18, sd: 5, min: 5}, snr_weighting: a,
     snr_reference: active}
  - {type: recipe, from: bluetooth}
