"""Changes to the diary, and what follows from them."""
