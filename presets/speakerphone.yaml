# Recipe: a phone on the table: a room, a distant talker, and a half-duplex gate that clips words.
sample_rate: 16000
steps:
  - {type: room, rt60_s: {min: 0.25, max: 0.7}, distance_m: {min: 0.4, max: 2, together: far}}
  - {type: noise, if_bank: true, p: 0.7, in_room: true, snr_reference: active,
     snr_db: {mean: 18, sd: 6, min: 5, together: {far: -0.7}}}
  - {type: handset, response: msin}
  - {type: gate, p: 0.5, depth_db: {min: 15, max: 30}, threshold_db: -15,
     attack_ms: {min: 10, max: 50}, hold_ms: 200}
  - {type: recipe, from: phone-processing}
  - {type: recipe, from: mobile-network}
