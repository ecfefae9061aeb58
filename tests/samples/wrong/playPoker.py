"""Samples: deliberately wrong playPoker solutions for testing the grader."""

RANKS = "A23456789TJQK"
SUITS = "CDHS"
KINDS = ("high card of", "pair to", "straight to", "flush to", "straight flush to")
HIGH_CARD, PAIR, STRAIGHT, FLUSH, STRAIGHT_FLUSH = range(5)


def rank(card):
    return RANKS.find(card[0])


def value(card):
    return 4 * rank(card) + SUITS.find(card[1])


def high_card(hand):
    return max(hand, key=value)


def consecutive(a, b):
    return abs(rank(a) - rank(b)) == 1


def hand_kind(hand, is_straight=consecutive):
    a, b = hand
    if a[1] == b[1]:
        return STRAIGHT_FLUSH if is_straight(a, b) else FLUSH
    if is_straight(a, b):
        return STRAIGHT
    return PAIR if a[0] == b[0] else HIGH_CARD


def hand_score(kind, card):
    return 100 * kind + value(card)


def deal_hands(cards, players):
    return [(cards[i], cards[i + players]) for i in range(players)]


def play(deck, players, is_straight=consecutive, high=high_card, score=hand_score,
         deal=deal_hands, label=str):
    """Play correctly, except for the steps that the caller replaces."""
    cards = deck.split("-")
    if len(cards) < 2 * players:
        return "Not enough cards"
    results = [(hand_kind(hand, is_straight), high(hand)) for hand in deal(cards, players)]
    best = max(range(len(results)), key=lambda i: score(*results[i]))
    kind, card = results[best]
    return f"Player {label(best + 1)} wins with a {KINDS[kind]} {card}"


def play_with_order(deck, players, ranks=RANKS, suits=SUITS):
    def key(card):
        return ranks.find(card[0]), suits.find(card[1])
    return play(deck, players, high=lambda hand: max(hand, key=key),
                score=lambda kind, card: (kind, key(card)),
                is_straight=lambda a, b: abs(key(a)[0] - key(b)[0]) == 1)


def wrong_king_ace_is_straight(deck, players):
    return play(deck, players, is_straight=lambda a, b: (rank(a) - rank(b)) % 13 in (1, 12))


def wrong_suited_ace_two_is_only_flush(deck, players):
    def is_straight(a, b):
        if a[1] == b[1]:
            return bool(rank(a) and rank(b)) and consecutive(a, b)
        return consecutive(a, b)
    return play(deck, players, is_straight=is_straight)


def wrong_straight_loop_misses_queen_king(deck, players):
    runs = [RANKS[i:i + 2] for i in range(len(RANKS) - 2)]
    return play(deck, players, is_straight=lambda a, b: a[0] + b[0] in runs or b[0] + a[0] in runs)


def wrong_nine_ten_not_consecutive(deck, players):
    def is_straight(a, b):
        return any(a[0] + b[0] in run or b[0] + a[0] in run for run in ("A23456789", "TJQK"))
    return play(deck, players, is_straight=is_straight)


def wrong_straight_from_card_value_gap(deck, players):
    return play(deck, players,
                is_straight=lambda a, b: a[0] != b[0] and abs(value(a) - value(b)) <= 6)


def wrong_ten_spelled_1_in_ranks(deck, players):
    return play_with_order(deck, players, ranks="A234567891JQK")


def wrong_clubs_above_diamonds_between_hands(deck, players):
    return play(deck, players, score=lambda kind, card: (kind, rank(card), "DCHS".find(card[1])))


def wrong_hearts_above_spades_in_pair(deck, players):
    return play(deck, players,
                high=lambda hand: max(hand, key=lambda c: (rank(c), "CDSH".find(c[1]))))


def wrong_pair_names_first_card(deck, players):
    return play(deck, players, high=lambda hand: max(hand, key=rank))


def wrong_rank_tie_goes_to_first_player(deck, players):
    return play(deck, players, score=lambda kind, card: (kind, rank(card)))


def wrong_rank_weight_three(deck, players):
    return play(deck, players, score=lambda kind, card: hand_score(kind, card) - rank(card))


def wrong_kinds_fifty_points_apart(deck, players):
    return play(deck, players, score=lambda kind, card: 50 * kind + value(card))


def wrong_hands_compared_by_card_text(deck, players):
    return play(deck, players, score=lambda kind, card: (kind, card))


def wrong_score_compared_as_text(deck, players):
    return play(deck, players, score=lambda kind, card: str(kind) + str(value(card)))


def wrong_straight_flush_bonus_too_small(deck, players):
    points = (100, 200, 300, 400, 425)
    return play(deck, players, score=lambda kind, card: points[kind] + value(card))


def wrong_aces_are_highest_pair(deck, players):
    def score(kind, card):
        return hand_score(kind, card) + (52 if kind == PAIR and card[0] == "A" else 0)
    return play(deck, players, score=score)


def wrong_player_number_is_one_character(deck, players):
    return play(deck, players, label=lambda number: str(number)[0])


def wrong_second_card_from_middle_of_deck(deck, players):
    def deal(cards, count):
        return [(cards[i], cards[i + len(cards) // 2]) for i in range(count)]
    return play(deck, players, deal=deal)


def wrong_leftover_cards_must_deal_evenly(deck, players):
    return "Not enough cards" if len(deck.split("-")) % players else play(deck, players)


def wrong_odd_deck_rounds_up(deck, players):
    cards = deck.split("-")
    if round(len(cards) / 2) < players:
        return "Not enough cards"
    hands = [(deck[3 * i:3 * i + 2], deck[3 * (i + players):][:2]) for i in range(players)]
    best = max(hands, key=lambda hand: hand_score(hand_kind(hand), high_card(hand)))
    return f"Player {hands.index(best) + 1} wins with a {KINDS[hand_kind(best)]} {high_card(best)}"


def wrong_full_table_refused(deck, players):
    return "Not enough cards" if 2 * players >= 52 else play(deck, players)


def wrong_compares_with_previous_player_only(deck, players):
    cards = deck.split("-")
    if len(cards) < 2 * players:
        return "Not enough cards"
    previous, result = -1, ""
    for i, hand in enumerate(deal_hands(cards, players)):
        kind, card = hand_kind(hand), high_card(hand)
        if hand_score(kind, card) > previous:
            result = f"Player {i + 1} wins with a {KINDS[kind]} {card}"
        previous = hand_score(kind, card)
    return result


def wrong_single_card_crashes(deck, players):
    card_count = (len(deck) + 1) // (deck.index("-") + 1)
    return "Not enough cards" if card_count < 2 * players else play(deck, players)


FULL_DECK = "-".join(r + s for s in SUITS for r in RANKS)

WITNESSES = {
    "wrong_king_ace_is_straight": ("KD-AS", 1),
    "wrong_suited_ace_two_is_only_flush": ("AH-2H", 1),
    "wrong_straight_loop_misses_queen_king": ("QD-KS", 1),
    "wrong_nine_ten_not_consecutive": ("9D-TS", 1),
    "wrong_straight_from_card_value_gap": ("5C-6S", 1),
    "wrong_ten_spelled_1_in_ranks": ("TD-5S", 1),
    "wrong_clubs_above_diamonds_between_hands": ("9C-9D-2H-3S", 2),
    "wrong_hearts_above_spades_in_pair": ("8H-8S", 1),
    "wrong_pair_names_first_card": ("8C-8D", 1),
    "wrong_rank_tie_goes_to_first_player": ("2D-7H-7C-5S", 2),
    "wrong_rank_weight_three": ("8S-9C-2D-3H", 2),
    "wrong_kinds_fifty_points_apart": ("KS-AC-5D-AD", 2),
    "wrong_hands_compared_by_card_text": ("KS-QH-2D-3C", 2),
    "wrong_score_compared_as_text": ("3D-9H-AS-5C", 2),
    "wrong_straight_flush_bonus_too_small": ("2C-KH-3C-5H", 2),
    "wrong_aces_are_highest_pair": ("AC-5H-AD-5S", 2),
    "wrong_player_number_is_one_character": (FULL_DECK, 26),
    "wrong_second_card_from_middle_of_deck": ("2S-AD-TC-9C", 1),
    "wrong_leftover_cards_must_deal_evenly": ("2S-AD-TC-AH-4H", 2),
    "wrong_odd_deck_rounds_up": ("2S-AD-TC", 2),
    "wrong_full_table_refused": (FULL_DECK, 26),
    "wrong_compares_with_previous_player_only": ("2C-5D-7H-3C-9S-7S", 3),
    "wrong_single_card_crashes": ("AS", 1),
}
