"""Outside calendars: when they are busy, and our copies in them. Each kind's libraries load when it is first used."""
