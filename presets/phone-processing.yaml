# Recipe: what a phone or app does before its codec: colour, a suppressor, a gate and a level.
sample_rate: 16000
steps:
  - {type: equalizer, max_gain_db: 4}
  - {type: denoise, p: 0.9, strength: {choice: [low, moderate, high], weights: [2, 2, 1]}}
  - {type: gate, p: 0.7, depth_db: {min: 10, max: 40}, threshold_db: {min: -30, max: -22},
     hold_ms: {min: 60, max: 200}}
  - {type: level, level_dbov: {mean: -18, sd: 5, min: -35, max: -13}}
  - {type: clip, threshold_db: 0}
