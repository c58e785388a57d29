# Recipe: a VoIP call, Opus at 6 to 32 kbps, with bursts of packet loss on some calls.
sample_rate: 16000
steps:
  - type: opus
    bitrate_kbps: {min: 6, max: 32}
    complexity: 5
    loss: {p: 0.3, rate: {min: 0.01, max: 0.05}, burst: {min: 1, max: 3}}
