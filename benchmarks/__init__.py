"""Times badline beside its peers. Run through scripts/benchmark."""
