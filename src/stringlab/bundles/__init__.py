"""Autograders for Autolab and Gradescope: building them, and what runs inside them."""
