"""The one judge, under every command: play, transcript, judge, attribute and verdict."""
