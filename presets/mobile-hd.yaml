# Recipe: an HD Voice or VoLTE call, AMR-WB from end to end, with up to 1% of frames lost.
sample_rate: 16000
steps:
  - {type: equalizer, max_gain_db: 4}
  - {type: level, level_dbov: {min: -32, max: -20}}
  - type: amr_wb
    bitrate_kbps: {choice: [6.6, 8.85, 12.65, 23.85]}
    dtx: {choice: [true, false]}
    loss: {p: 0.5, rate: {min: 0.001, max: 0.01}}
