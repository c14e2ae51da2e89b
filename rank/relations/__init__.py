"""How a drug and a disease are related, read from the sentences that hold both."""
