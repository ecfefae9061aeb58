"""A whole class: a pile of submissions, and the autograders for Autolab and Gradescope."""
