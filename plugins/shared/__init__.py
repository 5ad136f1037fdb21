"""What several kinds of plugin need. It imports none of them."""
