"""What is refused, or warned of, before any run."""
