"""How often `explain` points at a faulty line, and how long it takes."""
