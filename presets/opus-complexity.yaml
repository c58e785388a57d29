# Condition set: Opus at complexity 0, 5 and 10, each at 8, 12 and 24 kbps.
sample_rate: 16000
conditions:
  - {name: clean, steps: []}
  - name: "opus-{bitrate_kbps}k-c{complexity}"
    steps: [{type: opus, complexity: {sweep: [0, 5, 10]}, bitrate_kbps: {sweep: [8, 12, 24]}}]
