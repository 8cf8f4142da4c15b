"""Everything that needs rows: simulating them, counting errors on them, and the classical tables."""
