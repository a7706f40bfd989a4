"""Which tables of some files hold the reviews, and what the others have to say."""
