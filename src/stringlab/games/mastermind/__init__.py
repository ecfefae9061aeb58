"""Mastermind: a game to play, hints for one played elsewhere, and whole strategies."""

from .board import Board
from .codebreaker import Tree, decision_tree, game_lengths
from .game import Game, Hint, hint

__all__ = ["Board", "Game", "Hint", "Tree", "decision_tree", "game_lengths", "hint"]
