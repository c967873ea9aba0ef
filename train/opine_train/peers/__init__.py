"""What a user would write in Python in place of opine, to measure opine against."""
