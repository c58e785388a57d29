# Condition set: five kinds of distortion, each mild and severe. Needs a noise bank.
sample_rate: 16000
conditions:
  - {name: clean, steps: []}
  - {name: noise-mild, steps: [{type: noise, snr_db: 15}]}
  - {name: noise-severe, steps: [{type: noise, snr_db: 5}]}
  - {name: speech-mild, steps: [{type: babble, voices: 3, snr_db: 15}]}
  - {name: speech-severe, steps: [{type: babble, voices: 3, snr_db: 5}]}
  - {name: white-mild, steps: [{type: colored_noise, color: white, snr_db: 15}]}
  - {name: white-severe, steps: [{type: colored_noise, color: white, snr_db: 5}]}
  - {name: loss-mild, steps: [{type: packet_loss, rate: 0.05, burst: 2}]}
  - {name: loss-severe, steps: [{type: packet_loss, rate: 0.2, burst: 2}]}
  - {name: phone-mild, steps: [{type: g711, law: a}]}
  - {name: phone-severe, steps: [{type: colored_noise, color: pink, snr_db: 10}, {type: g711, law: a}]}
