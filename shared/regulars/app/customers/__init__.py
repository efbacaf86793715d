"""What is kept about a person: who they are, their facts, consent, export and erasure."""
