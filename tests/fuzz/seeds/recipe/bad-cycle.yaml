steps: &s [{type: chain, steps: *s}]
