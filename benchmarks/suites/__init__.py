"""Each module is a suite: it has `run(bench)`, which yields rows."""
