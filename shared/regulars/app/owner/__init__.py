"""What the owner does in a conversation."""
