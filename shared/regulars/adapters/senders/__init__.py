"""What hands a message to each vendor. These import httpx, so a channel loads its own only when it is opened."""
