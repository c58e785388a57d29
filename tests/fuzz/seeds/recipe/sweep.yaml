conditions:
  - name: "n{snr_db}"
    steps: [{type: colored_noise, snr_db: {sweep: {from: 0, to: 9, step: 3}}}]
