"""A certificate, told in a lecturer's words."""
