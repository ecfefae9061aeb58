"""What the handout lays down: its examples, its points and the file to hand in."""
