"""`regulars eval`: scenarios played against the configured model, on scratch state."""
