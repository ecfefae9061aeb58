"""Write a Report, or the explanation of a failure, in each of its formats."""
