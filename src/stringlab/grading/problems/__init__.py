"""All that the grader knows about each problem: its cases, its known mistakes and its hints."""

from .decoders import DECODER_1, DECODER_2, DECODER_3
from .function_names import FUNCTION_NAMES
from .mastermind import MASTERMIND
from .poker import POKER

PROBLEMS = (MASTERMIND, POKER, FUNCTION_NAMES, DECODER_1, DECODER_2, DECODER_3)
