"""What leaves: the outbox, and what platforms say of it later."""
