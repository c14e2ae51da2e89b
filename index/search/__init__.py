"""From terms to sets of documents."""
