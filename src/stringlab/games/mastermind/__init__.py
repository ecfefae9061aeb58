"""Mastermind: a game to play, hints for one played elsewhere, and whole strategies."""

from .board import Board
from .game import Game
from .hints import Hint, hint
from .trees import Tree, decision_tree, game_lengths

__all__ = ["Board", "Game", "Hint", "Tree", "decision_tree", "game_lengths", "hint"]
