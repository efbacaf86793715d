"""What the tests and the benchmarks both run on: the product on moto, stand-in platforms, and the crash rig."""
