# Recipe: a fixed phone line, G.711 mu-law or A-law from 300 to 3400 Hz.
sample_rate: 16000
steps:
  - {type: g711, law: {choice: [mu, a]}}
