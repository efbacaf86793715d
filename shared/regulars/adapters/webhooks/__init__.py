"""What reads each vendor's webhook. These run in the webhook's cold start, so they import no HTTP client."""
