# Condition set: Opus at 24 kbps, losing from 0 to 30% of its packets.
sample_rate: 16000
conditions:
  - {name: clean, steps: []}
  - name: "loss-{rate}"
    steps:
      - {type: opus, complexity: 10, bitrate_kbps: 24, loss: {rate: {sweep: [0, 0.02, 0.05, 0.1, 0.2, 0.3]}}}
