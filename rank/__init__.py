"""KinderMiner: statistics, rankings, timelines, discovery and back-tests."""
