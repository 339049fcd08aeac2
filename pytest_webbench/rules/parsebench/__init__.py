"""ParseBench's rules, which are also the ones that users write."""
