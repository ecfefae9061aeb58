"""Two-card poker: a shuffled deal laid out, and the exact odds of a hand."""

from .odds import win_chance
from .table import Seat, ranked_hands, shuffled_deck, why_it_wins

__all__ = ["Seat", "ranked_hands", "shuffled_deck", "why_it_wins", "win_chance"]
