# Condition set: clean, and each codec alone at its usual rates, with no loss.
sample_rate: 16000
conditions:
  - {name: clean, steps: []}
  - {name: g711, steps: [{type: g711, law: mu}]}
  - {name: g722-64k, steps: [{type: g722, bitrate_kbps: 64}]}
  - {name: g726-32k, steps: [{type: g726, bitrate_kbps: 32}]}
  - {name: g729, steps: [{type: g729}]}
  - {name: gsm, steps: [{type: gsm}]}
  - {name: amr-nb-4.75k, steps: [{type: amr_nb, bitrate_kbps: 4.75}]}
  - {name: amr-nb-12.2k, steps: [{type: amr_nb, bitrate_kbps: 12.2}]}
  - {name: amr-wb-6.6k, steps: [{type: amr_wb, bitrate_kbps: 6.6}]}
  - {name: amr-wb-12.65k, steps: [{type: amr_wb, bitrate_kbps: 12.65}]}
  - {name: opus-8k, steps: [{type: opus, bitrate_kbps: 8, complexity: 10}]}
  - {name: opus-24k, steps: [{type: opus, bitrate_kbps: 24, complexity: 10}]}
  - {name: mp3-32k, steps: [{type: mp3, bitrate_kbps: 32}]}
  - {name: vorbis-q0, steps: [{type: vorbis, quality: 0}]}
