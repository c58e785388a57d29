# Condition set: synthetic rooms with an RT60 from 0.2 to 1.2 s.
sample_rate: 16000
conditions:
  - {name: clean, steps: []}
  - name: "room-{rt60_s}s"
    steps: [{type: reverb, drr_db: 0, rt60_s: {sweep: {from: 0.2, to: 1.2, step: 0.2}}}]
