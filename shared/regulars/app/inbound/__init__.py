"""What arrives: messages, platforms' events and the unsubscribe link."""
