# Condition set: clean, a phone line, VoIP at 8 kbps, and a phone line with six background voices.
sample_rate: 16000
conditions:
  - {name: clean, steps: []}
  - {name: g711, steps: [{type: g711, law: mu}]}
  - {name: opus-8k, steps: [{type: opus, bitrate_kbps: 8, complexity: 10}]}
  - {name: g711-babble-10db, steps: [{type: babble, voices: 6, snr_db: 10}, {type: g711, law: mu}]}
