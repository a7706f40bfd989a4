"""From cells to reviews, in three steps.

detect    sheets and what the chair stated → a layout for each table
extract   a layout → raw reviews, by one rule that guesses nothing
clean     raw reviews → a panel

Each step also gives findings. Those that are doubts become questions, and the rest the receipt.
"""
