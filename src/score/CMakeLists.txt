badline_layer(score ON core)
