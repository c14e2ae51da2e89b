"""SEGOPubmed: abstracts linked to ontology terms."""
