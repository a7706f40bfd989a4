"""What Excel's function wizard says of each argument, in at most 255 characters."""

ARGUMENT_HELP = {
    "scores": "The scores alone, without headings: a row for each reviewer and a column for each "
    "submission. Blank means not reviewed, and 0 is a score.",
    "reviews": "The reviews with their headings: a grid with names down the side and along the "
    "top, or one review a row under headings such as Reviewer, Submission and Score.",
    "worst": "The worst possible score, as a number or a letter. Or your own words from worst to "
    'best, as a range or as "poor,fair,good". If left out, the scale is guessed from the scores.',
    "best": "The best possible score. It may be lower than worst. Leave it out if worst lists "
    "your words.",
    "reviewers_in_columns": "TRUE if each reviewer has a column and each submission a row.",
    "mode": '"auto" (the default), "exact" for the published program, or "stable", which always '
    "has an answer.",
    "beta": "For RATE: how much small disagreements count against a reviewer, compared with "
    "disagreeing on accept or reject. From 0 to 1; the default is 0.2.",
    "theta": "Where reject ends and accept begins, from 0 (worst) to 1 (best). The default is 0.5.",
    "sigma": "How far either side of theta counts as undecided. The default is 0.1.",
    "rounds": "The most rounds that RATE may take. The default is 100.",
    "stretch": "TRUE to stretch the weights, so that the reviewer who agrees least gets 0.",
    "accept": 'How many to accept: a number (20), a share (25%), or a quota for each track ("Long='
    '10,Short=3").',
    "method": 'What to rank by: "combined" (the default), "qp", "rate" or "mean".',
}
