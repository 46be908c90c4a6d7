"""What a lecture needs of any run: its panes, its stops and its practice questions."""
