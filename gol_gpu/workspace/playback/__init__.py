"""Playing, pausing and stepping."""
