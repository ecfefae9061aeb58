"""The people of a class: the roster, the gradebook to fill, and the instructor's marks."""
