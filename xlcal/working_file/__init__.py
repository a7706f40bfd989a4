"""The result workbook as the chair's working file: read back, carried over and never lost.

stored_result   opens a result; earlier_formats brings an old one's record up to date
typed/          the decisions, settings and scores that the chair has typed into it
working_copy    all of that as one value, and the merge of two chairs' copies
same_panel      which submission is which in new reviews, and whether it is the same panel
ledger          stored reviews with a new export or further reviews; clashes asks where they differ
stored_reviews  a reading of stored reviews
reopen          the reviews and the options for one run
carry_over      the new result with the chair's entries; changes says what differs
runs            `process` and `update`, from start to end
saving          a result into a file; backups keeps what was there
"""
