# Condition set: Opus from 32 down to 6 kbps.
sample_rate: 16000
conditions:
  - {name: clean, steps: []}
  - name: "opus-{bitrate_kbps}k"
    steps: [{type: opus, complexity: 10, bitrate_kbps: {sweep: [32, 24, 16, 12, 8, 6]}}]
