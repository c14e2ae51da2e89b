"""The KinderMiner paper's experiments, as TOML."""
