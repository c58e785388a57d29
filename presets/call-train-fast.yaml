# Recipe: call-train at about twice the speed, through a slightly harsher Opus encoder.
# Every clip gets the same draws and the same bandwidth; only the encoder's effort is lower.
sample_rate: 16000
steps:
  - {type: speed, factor: {choice: [0.9, 1.0, 1.1]}}
  - {type: reverb, p: 0.1, rt60_s: {min: 0.2, max: 0.7}}
  - type: one_of
    p: 0.35
    steps:
      - {type: babble, weight: 40, voices: {min: 3, max: 6}, snr_db: {min: 5, max: 20}}
      - {type: noise, weight: 60, snr_db: {min: 5, max: 20}}
  - type: one_of
    steps:
      - {type: clean, weight: 50}
      - {type: g711, weight: 20, law: {choice: [mu, a]}}
      - {type: opus, weight: 15, bitrate_kbps: {min: 6, max: 12}, complexity: 0,
         bandwidth_complexity: 5, loss: {p: 0.2, rate: {min: 0.01, max: 0.03}}}
      - {type: opus, weight: 15, bitrate_kbps: {min: 16, max: 32}, complexity: 0,
         bandwidth_complexity: 5, loss: {p: 0.2, rate: {min: 0.01, max: 0.03}}}
features:
  log_mel: {style: nemo, mels: 80}
  spec_augment: {freq_masks: 2, freq_width: 27, time_masks: 10, time_width: 0.05}
