# Recipe: an app calls a mobile number: Opus over the internet, a G.711 gateway, then AMR.
sample_rate: 16000
steps:
  - {type: noise, if_bank: true, p: 0.7, snr_db: {mean: 22, sd: 6, min: 5}, snr_reference: active}
  - {type: handset, response: msin}
  - {type: recipe, from: phone-processing}
  - type: opus
    bitrate_kbps: {min: 16, max: 32}
    complexity: 5
    loss: {p: 0.3, rate: {min: 0.005, max: 0.03}, burst: {min: 1, max: 3}}
    jitter: {p: 0.3, mean_ms: {min: 8, max: 16}, buffer_ms: 60}
  - {type: g711, law: {choice: [mu, a]}, filter: false}
  - type: amr_nb
    bitrate_kbps: {choice: [7.4, 12.2]}
    loss: {p: 0.5, rate: {min: 0.001, max: 0.005}}
