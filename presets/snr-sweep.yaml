# Condition set: recorded noise from 20 down to -5 dB SNR. Needs a noise bank.
sample_rate: 16000
conditions:
  - {name: clean, steps: []}
  - name: "noise-{snr_db}db"
    steps: [{type: noise, snr_db: {sweep: {from: 20, to: -5, step: 5}}}]
