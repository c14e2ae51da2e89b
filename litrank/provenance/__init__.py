"""Recording how a result was made, and making it again."""
