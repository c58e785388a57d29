badline_layer(corpus ON core)
