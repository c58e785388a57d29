# Recipe: a laptop in a video meeting: a room, a suppressor, then Opus over the internet.
sample_rate: 16000
steps:
  - {type: room, p: 0.7, rt60_s: {min: 0.2, max: 0.6}, distance_m: {min: 0.3, max: 1}}
  - {type: noise, if_bank: true, p: 0.7, in_room: true, snr_db: {mean: 20, sd: 6, min: 5},
     snr_reference: active}
  - {type: equalizer, curve: {80: {min: -24, max: -9}, 250: 0}}
  - {type: recipe, from: phone-processing}
  - type: opus # A poor connection has both a lower rate and more loss.
    bitrate_kbps: {min: 16, max: 40, together: connection}
    complexity: 9
    loss: {p: 0.4, rate: {min: 0.002, max: 0.05, together: {connection: -0.7}}, burst: 2}
    jitter: {p: 0.3, mean_ms: {min: 8, max: 14}}
