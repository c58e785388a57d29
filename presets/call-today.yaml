# Recipe: a training mix of clean audio and every route, with background sound if there is a bank.
sample_rate: 16000
steps:
  - {type: speed, factor: {choice: [0.9, 1.0, 1.1]}}
  - type: one_of
    steps:
      - {type: clean, weight: 20}
      - {type: recipe, from: mobile-hd, weight: 15}
      - {type: recipe, from: call-center, weight: 15}
      - {type: recipe, from: meeting-app, weight: 12}
      - {type: recipe, from: speakerphone, weight: 8}
      - {type: recipe, from: bluetooth, weight: 8}
      - {type: recipe, from: voice-note, weight: 7}
      - {type: recipe, from: car, weight: 5}
      - {type: recipe, from: mobile-2g, weight: 5}
      - {type: recipe, from: voip-to-mobile, weight: 5}
features:
  log_mel: {style: nemo, mels: 80}
  spec_augment: {freq_masks: 2, freq_width: 27, time_masks: 10, time_width: 0.05}
